import { type ReactNode, useMemo, useState } from "react";
import { withoutPosition } from "../../compiler/sqlx/failure-origin.ts";
import { readableName } from "../../compiler/target.ts";
import { describeForeseenFailures } from "../../compiler/text/foreseen-failures.ts";
import { formatBytes } from "../../compiler/text/quantities.ts";
import type { Estimate, Failure, Plan, RetryRequest, RunRequest } from "../../runner/api.ts";
import { useCompile } from "../compile/store.ts";
import { mapOf } from "../dry-run/subject.ts";
import shared from "../runs/runs.module.css";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { count } from "../ui/count.ts";
import { Message } from "../ui/Message.tsx";
import { Spinner } from "../ui/Spinner.tsx";
import { callRunner } from "../warehouse/call.ts";
import styles from "./PlanDialog.module.css";
import { useAnswer } from "../ui/use-answer.ts";

/** A user who is still choosing should not set off a dry run of every action at each step. */
const SETTLE_MS = 250;

export interface Estimates {
  readonly byName?: ReadonlyMap<string, Estimate>;
  readonly isPending: boolean;
  readonly failure?: string;
  stop(): void;
  restart(): void;
}

export function useEstimates(request: RunRequest | RetryRequest | undefined): Estimates {
  const [attempt, setAttempt] = useState({ isStopped: false });
  const { value, isPending, failure } = useAnswer(
    useMemo(() => {
      if (!request || attempt.isStopped) return undefined;
      return async (signal: AbortSignal) =>
        new Map((await callRunner("estimate", request, signal)).map((estimate) => [estimate.name, estimate]));
    }, [request, attempt]),
    SETTLE_MS,
  );
  return {
    byName: isPending ? undefined : value,
    isPending: isPending || (!request && !attempt.isStopped),
    failure,
    stop: () => setAttempt({ isStopped: true }),
    restart: () => setAttempt({ isStopped: false }),
  };
}

interface EstimateProps {
  plan: Plan;
  estimates: Estimates;
}

export function EstimateTotal({
  plan,
  estimates,
  skipped,
}: EstimateProps & { skipped: ReadonlySet<string> }): ReactNode {
  const { byName, isPending, stop, restart } = estimates;
  if (!byName) {
    return (
      <p className={styles.total}>
        {isPending && <Spinner size={13} />}
        {isPending ? "Estimating bytes…" : "Bytes not estimated"}
        <Button size="small" variant="ghost" onClick={isPending ? stop : restart}>
          {isPending ? "Stop" : "Estimate"}
        </Button>
      </p>
    );
  }
  const running = plan.actions.filter(({ name, disabled }) => !disabled && !skipped.has(name));
  const known = running.flatMap(({ name }) => byName.get(name)?.bytes ?? []);
  const unknown = running.length - known.length;
  const total = formatBytes(known.reduce((sum, bytes) => sum + BigInt(bytes), 0n));
  return (
    <output className={styles.total}>
      <span className={shared.clipped} title="What an action reads can't be estimated until it has been built.">
        {unknown === 0 && `Estimated ${total}`}
        {unknown > 0 && known.length === 0 && "Estimated bytes: unknown"}
        {unknown > 0 && known.length > 0 && `Estimated ${total}, plus ${count(unknown, "action")} of unknown size`}
      </span>
    </output>
  );
}

/** More failures are grouped by their cause. */
const MOST_PLACED = 5;

const MISSING = "To build a missing parent, include dependencies. On Local, a source needs a file in `fixtures/`.";

/** With its place in the source, since the warehouse's own is in SQL that the user doesn't see. */
function describeFailure(name: string, failure: Failure | undefined, areFew: boolean): string | undefined {
  if (!failure) return undefined;
  const { place, message } = failure;
  const action =
    areFew && place && [...useCompile.getState().latest.values()].find(({ target }) => readableName(target) === name);
  const origin = action && place && mapOf(action).toSource(place);
  return `${origin ? `\`${origin.path}:${origin.range.start.line}\`: ` : ""}${withoutPosition(message)}`;
}

/** What the warehouse said against the plan: that it can't be reached, or that an action's SQL is wrong. */
export function Objections({ plan, estimates: { byName, failure } }: EstimateProps): ReactNode {
  const areFew = plan.actions.filter(({ name }) => byName?.get(name)?.failure).length <= MOST_PLACED;
  const failing = describeForeseenFailures(
    plan.actions.map(({ name, target, unsupported }) => ({
      name: target.name,
      why: unsupported ?? describeFailure(name, byName?.get(name)?.failure, areFew),
    })),
  );
  const isMissing = plan.actions.some(({ name }) => byName?.get(name)?.failure?.message.startsWith("Not found"));
  const text = failure ? `Couldn't estimate. ${failure}` : [...failing, ...(isMissing ? [MISSING] : [])].join("\n");
  return (
    text && (
      <Callout tone="error">
        <Message text={text} />
      </Callout>
    )
  );
}

/** Which incremental tables a full refresh would empty. Until the warehouse has said which exist, that is any of them. */
export function Rebuilds({ plan, estimates: { byName } }: EstimateProps): ReactNode {
  const incremental = plan.actions.filter(({ type, disabled }) => type === "incremental" && !disabled);
  const withEffect = (effect: Estimate["effect"]) =>
    incremental.filter(({ name }) => byName?.get(name)?.effect === effect);
  const [rebuilt, kept] = [byName ? withEffect("rebuild") : incremental, withEffect("protected")];
  const names = (actions: Plan["actions"]) => actions.map(({ target }) => `\`${target.name}\``).join(", ");
  const lines = [
    rebuilt.length === 0
      ? "The full refresh rebuilds no incremental table."
      : `The full refresh ${byName ? "rebuilds" : "may rebuild"} ${count(rebuilt.length, "incremental table")} from nothing: ${names(rebuilt)}.`,
    kept.length > 0 && `Protected, and so not rebuilt: ${names(kept)}.`,
  ];
  return (
    <Callout tone={rebuilt.length > 0 ? "warning" : "info"}>
      <Message text={lines.filter(Boolean).join(" ")} />
    </Callout>
  );
}
