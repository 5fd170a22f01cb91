import pMap from "p-map";
import type { Freshness, Target } from "../../compiler/compiled-graph.ts";
import { quoteName, quoteTarget } from "../../compiler/sql/script.ts";
import { readableName } from "../../compiler/target.ts";
import type { FreshnessRequest, TableAge } from "../api.ts";
import { REQUESTS_AT_ONCE, type Client } from "../bigquery/client.ts";
import { runQuery } from "../bigquery/jobs.ts";
import type { Job } from "../bigquery/resources.ts";
import { resultOf } from "../bigquery/rows.ts";
import { findTable } from "../bigquery/tables.ts";
import { newestMatch } from "../inspect/browse.ts";

/** When a table last got rows, as a `TableAge` has it. A wildcard has the time of its newest table. */
export async function lastUpdateOf(
  client: Client,
  written: Target,
  { column }: Freshness,
  query: (sql: string) => Promise<Job>,
): Promise<TableAge["updatedAt"]> {
  const name = written.name.endsWith("*") ? await newestMatch(client, written) : written.name;
  const table = name === undefined ? undefined : await findTable(client, { ...written, name });
  if (!table) return undefined;
  if (!column) {
    if (table.type === "VIEW" || table.type === "EXTERNAL")
      throw new Error("The warehouse doesn't know when its rows change. Give its freshness a `column`.");
    return Number(table.lastModifiedTime);
  }
  const [time, from] = [quoteName(column), quoteTarget({ ...written, name: name! })];
  // The condition is for a table that is partitioned by this column, and requires a filter.
  const job = await query(
    `SELECT UNIX_MILLIS(CAST(MAX(t.${time}) AS TIMESTAMP)) FROM ${from} AS t WHERE t.${time} IS NOT NULL`,
  );
  const [[latest] = []] = (await resultOf(client, job, 1)).rows;
  return typeof latest === "string" ? Number(latest) : null;
}

export async function measureAges(
  client: Client,
  { tables }: FreshnessRequest,
  signal: AbortSignal,
): Promise<Record<string, TableAge>> {
  const measure = async ({ target, freshness }: (typeof tables)[number]): Promise<[string, TableAge]> => [
    readableName(target),
    await lastUpdateOf(client, target, freshness, (sql) => runQuery(client, sql, signal)).then(
      (updatedAt) => ({ updatedAt }),
      ({ message }: Error) => ({ failure: message }),
    ),
  ];
  return Object.fromEntries(await pMap(tables, measure, { concurrency: REQUESTS_AT_ONCE, signal }));
}
