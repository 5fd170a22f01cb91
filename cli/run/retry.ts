import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type { Decision, Plan, RetryRequest, RunSummary } from "../../runner/api.ts";
import { callerOf } from "../../runner/call-runner.ts";
import { pythonAccess } from "../../runner/python/interpreter.ts";
import { withHome } from "../home/home.ts";
import { printable } from "../printable.ts";
import type { RetryFlags } from "./commands.ts";
import { followRun } from "./follow-run.ts";
import { compileForRun, readFixtures, readInputFiles } from "./project.ts";

function findRun(runs: readonly RunSummary[], id: string | undefined): RunSummary {
  const [found, another] = runs.filter((run) =>
    id === undefined ? run.origin.folder === resolve(".") : run.id.startsWith(id),
  );
  if (!found) throw new Error(`There is no run ${id ?? "of the project in this folder"}. \`sluice runs\` lists them.`);
  if (another && id !== undefined) throw new Error(`Several runs have an id that starts with \`${id}\`.`);
  return found;
}

/** Throws unless each open question has its answer, before anything runs. */
function decisionsOf({ actions }: Plan, flags: RetryFlags): Record<string, Decision> {
  const answers = (["again", "continue"] as const).flatMap((decision) =>
    (flags[decision] ?? []).map((word) => {
      const [found, another] = actions.filter(({ name }) => name === word || name.endsWith(`.${word}`));
      if (!found || another) throw new Error(`\`${word}\` must name one action of the retry.`);
      return [found.name, decision] as const;
    }),
  );
  const decisions = Object.fromEntries(answers);
  const open = actions
    .filter(({ name, question }) => question && !decisions[name])
    .map(({ name, question }) => `\n  ${name}: ${question}`);
  if (open.length > 0)
    throw new Error(
      `Say for each of these whether to run all of it --again, or to --continue without what has committed:${open.join("")}`,
    );
  return decisions;
}

export function retry(id: string | undefined, flags: RetryFlags): Promise<void> {
  return withHome(async (home) => {
    const call = callerOf(home.fetch);
    const { id: retryOf, origin, warehouse } = findRun(await call("history", {}), id);
    const folder = flags.sameCode ? undefined : origin.folder;
    const graph = folder ? await compileForRun(folder, { ...origin.overrides }) : undefined;
    const request: RetryRequest = {
      id: randomUUID(),
      retryOf,
      python: pythonAccess(),
      ...(folder && graph && { graph, files: readInputFiles(folder, graph) }),
      ...(folder && warehouse.kind === "local" && { fixtures: readFixtures(folder) }),
    };
    const plan = await call("plan", request);
    if (plan.warning) console.error(printable(`warning: ${plan.warning}`));
    await followRun(call, { ...request, decisions: decisionsOf(plan, flags) }, flags);
  });
}
