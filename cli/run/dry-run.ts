import { formatBytes } from "../../compiler/text/quantities.ts";
import type { ActionState, CallRunner, Estimate, PlannedAction, RunRequest } from "../../runner/api.ts";
import { printable } from "../printable.ts";
import { printFailurePlaces } from "./failure-places.ts";
import { outcomeOf } from "./run-printer.ts";

const UNCHECKED = "Only a run can check it, since it depends on what the run has yet to do.";

function stateOf({ disabled }: PlannedAction, { failure, bytes }: Estimate): ActionState {
  return disabled ? "DISABLED" : failure ? "FAILED" : bytes === undefined ? "SKIPPED" : "SUCCEEDED";
}

export async function printDryRun(call: CallRunner, request: RunRequest, { json }: { json?: boolean }): Promise<void> {
  const [{ actions }, estimates] = [await call("plan", request), await call("estimate", request)];
  const checked = actions.map((action, index) => {
    const estimate = estimates[index]!;
    const state = stateOf(action, estimate);
    return {
      ...action,
      ...estimate,
      state,
      failureReason: state === "SKIPPED" ? UNCHECKED : estimate.failure?.message,
    };
  });
  const isValid = checked.every(({ state }) => state !== "FAILED");
  process.exitCode = isValid ? 0 : 1;
  if (json) {
    const listed = checked.map((action) => ({
      ...outcomeOf(action),
      effect: action.effect,
      bytes: action.bytes,
      statements: action.statements,
    }));
    return console.log(
      JSON.stringify({ state: isValid ? "SUCCEEDED" : "FAILED", dryRun: true, actions: listed }, undefined, 2),
    );
  }
  for (const { name, type, effect, state, bytes, failure } of checked) {
    const verdict = bytes ? formatBytes(bytes) : state === "SKIPPED" ? "unchecked" : state.toLowerCase();
    console.log(
      printable(
        `${verdict.padStart(9)}  ${name} (${[type, effect].filter(Boolean).join(", ")})${failure ? `\n           ${failure.message}` : ""}`,
      ),
    );
  }
  const sent = checked.map(({ name, statements, failure }) => ({ name, sql: statements.join("\n"), failure }));
  await printFailurePlaces(request.origin, sent);
  const total = checked.reduce((sum, { bytes = 0 }) => sum + Number(bytes), 0);
  const unchecked = checked.filter(({ state }) => state === "SKIPPED").length;
  console.log(
    `About ${formatBytes(total)}${unchecked > 0 ? `, without the ${unchecked} that only a run can check` : ""}. Nothing was written.`,
  );
}
