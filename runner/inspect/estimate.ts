import pMap from "p-map";
import { isProgram } from "../../compiler/action.ts";
import { tableSql } from "../../compiler/sql/table-sql.ts";
import type { Estimate } from "../api.ts";
import { REQUESTS_AT_ONCE, type ApiError, type Client } from "../bigquery/client.ts";
import { dryRun } from "../bigquery/jobs.ts";
import { bytesOf } from "../bigquery/resources.ts";
import { findTable } from "../bigquery/tables.ts";
import { effectOn, formFor, writingOf } from "../execute/table.ts";
import { isTable, type Node } from "../plan/nodes.ts";
import type { Order, RunPlan, Task } from "../plan/plan.ts";
import { plainScripts } from "../plan/scripts.ts";
import { statementsOf } from "../sql/effects.ts";
import { withDefinitions } from "../sql/read-only.ts";
import { bare, Script } from "../../compiler/sql/script.ts";
import { checksSchema } from "../sql/schema-change.ts";
import { tableScript } from "../sql/table-script.ts";
import { failureIn, isAboutQuery, isCheckable, isSyntaxError, syntaxFailure } from "./dry-run.ts";
import { estimateSeed, estimateSnapshot } from "./estimate-own.ts";
import { areLoaded } from "./redirect.ts";

interface Scripts extends Pick<Estimate, "effect"> {
  /** What a run would send. */
  readonly sent: readonly Script[];
  /** Their reads, for a dry run. Absent where those can't be told from the writes. */
  readonly checked?: readonly Script[];
  /** What is checked may need what those writes make. */
  readonly omitsWrites?: boolean;
  /** The statement that stores the query's rows, where it stands alone. It can fail though the query is valid. */
  readonly write?: Script;
}

const ifAlone = (script: Script): Script | undefined => (statementsOf(script.text)?.length === 1 ? script : undefined);

async function scriptsOf(client: Client, node: Node, fullRefresh: boolean | undefined): Promise<Scripts> {
  const { action, type } = node;
  if (!isTable(node)) {
    const sent = plainScripts(node);
    if (type !== "assertion") return { sent, checked: sent };
    return { sent, checked: Script.allOf(action, "query").map(bare), write: ifAlone(sent[0]!) };
  }
  const existing = await findTable(client, action.target!);
  const effect = effectOn(action, existing, fullRefresh);
  const parts = tableSql(action, formFor(effect));
  const sent = [tableScript(parts, writingOf(action, formFor(effect), parts, existing)).script];
  if (parts.pre.text && !statementsOf(`${parts.pre.text}SELECT 1;\n${parts.post.text}`)) return { effect, sent };
  const { script, omitsWrites, lacks } = withDefinitions(parts.pre, parts.query, parts.post);
  // The columns that `onSchemaChange` writes are known only in the run.
  const write = formFor(effect) === "incremental" && checksSchema(action) ? undefined : ifAlone(sent[0]!);
  return { effect, sent, omitsWrites, write, checked: lacks ? undefined : [script] };
}

/** With `mayChange`, the run has yet to make or change what the action reads, so a failure now foretells nothing. */
async function dryRunAll(
  client: Client,
  { type }: Node,
  { sent, checked, omitsWrites, write }: Scripts,
  mayMend: (error: ApiError) => boolean,
  signal?: AbortSignal,
): Promise<Pick<Estimate, "bytes" | "failure">> {
  for (const script of sent) {
    const failure = await syntaxFailure(client, script, signal);
    if (failure) return { failure };
  }
  if (!checked?.every(isCheckable)) return {};
  let total = 0n;
  for (const [index, script] of checked.entries()) {
    try {
      total += BigInt(bytesOf(await dryRun(client, script.text, signal)) ?? 0);
    } catch (error) {
      if (!isAboutQuery(error)) throw error;
      // An operation's dataset is made just before it runs.
      const isEarly = type === "operation" && (index > 0 || error.reason === "notFound");
      return (mayMend(error) || omitsWrites || isEarly) && !isSyntaxError(error)
        ? {}
        : { failure: failureIn(script, error) };
    }
  }
  try {
    if (write) await dryRun(client, write.text, signal);
  } catch (error) {
    if (!isAboutQuery(error)) throw error;
    // The run makes the dataset.
    if (error.reason !== "notFound") return mayMend(error) ? {} : { failure: write!.failure(error) };
  }
  return { bytes: String(total) };
}

/** Writes nothing, and makes no dataset. */
export async function estimate(client: Client, order: Order, plan: RunPlan, signal?: AbortSignal): Promise<Estimate[]> {
  const loadsFixtures = !(await areLoaded(client, plan.fixtures));

  async function estimateOne({ node, planned, needs }: Task): Promise<Estimate> {
    const { name } = node;
    if (planned.disabled || planned.unsupported)
      return { name, statements: [], failure: planned.unsupported ? { message: planned.unsupported } : undefined };
    if (isProgram(node)) return { name, statements: [] };
    const mayChange = node.type !== "test" && (loadsFixtures || needs.length > 0);
    if (node.type === "seed") return { name, ...(await estimateSeed(client, node.action, order.files)) };
    if (node.type === "snapshot") return { name, ...(await estimateSnapshot(client, node.action, mayChange, signal)) };
    const scripts = await scriptsOf(client, node, order.options.fullRefresh);
    // Loading fixtures brings no table that is missing from another dataset.
    const mayMend = ({ reason, message }: ApiError): boolean =>
      mayChange &&
      (needs.length > 0 ||
        reason !== "notFound" ||
        plan.fixtures.some(({ target }) => message.includes(`:${target.schema}`)));
    const { bytes, failure } = await dryRunAll(client, node, scripts, mayMend, signal);
    const statements = scripts.sent.map(({ text }) => text);
    // Making a view reads nothing.
    return { name, effect: scripts.effect, statements, failure, bytes: node.type === "view" && !failure ? "0" : bytes };
  }

  // One table that is out of bounds is that action's failure, and leaves the others' estimates standing.
  const orFailure = (task: Task): Promise<Estimate> =>
    estimateOne(task).catch((error: unknown) => {
      if (!isAboutQuery(error)) throw error;
      return { name: task.node.name, statements: [], failure: { message: error.message, reason: error.reason } };
    });
  return pMap(plan.tasks, orFailure, { concurrency: REQUESTS_AT_ONCE, signal });
}
