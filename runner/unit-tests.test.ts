import { expect, test } from "vitest";
import { runnerTests, sqlx } from "./testing/test-runner.ts";

const setUp = await runnerTests();

const project = (actual, expected) => ({
  source: sqlx(`type: "declaration"`, ""),
  model: sqlx(`type: "view"`, 'select * from ${ref("source")}'),
  proof: sqlx(`type: "test", dataset: "model"`, `input "source" { ${actual} }\n${expected}`),
});
const MANY = (last) =>
  `select if(n = 30000, ${last}, n) n, repeat('x', 100) padding from unnest(generate_array(1, 30000)) n order by 1`;

test.each([
  ["select 1 a, 'x' B, struct(1 as p, [2] as q) s", "select 'x' b, 1.0 A, struct([2] as Q, 1 as p) s", undefined],
  ["select cast(null as string) a", "select null a", undefined],
  ["select 9007199254740993 a", "select 9007199254740992 a", 'expected "9007199254740992", but saw "9007199254740993"'],
  ["select '1' a", "select 1 a", 'expected "1" (INT64), but saw "1" (STRING)'],
  ["select 'NULL' a", "select cast(null as string) a", 'expected NULL, but saw "NULL"'],
  ["select timestamp '2026-01-01 00:00:00.000001' a", "select timestamp '2026-01-01' a", "00:00:00.000001 UTC"],
  ["select 1 a", "select 1 b", "Expected the columns `b`, but saw `a`"],
  ["select 1 a", "select 1 a union all select 1", "Expected 2 row(s), but saw 1"],
  ["select a from unnest([1, 2]) a", "select a from unnest([2, 1]) a", "in another order"],
  ["select a from unnest(generate_array(0, 1000000)) a", "select 1 a", "1,000,001 rows, and the limit is 1 million"],
  [MANY(30000), MANY(30001), "In row 30000"],
])("`%s` against `%s`", async (actual, expected, complaint) => {
  const { actions } = await setUp().run(project(actual, expected), { mode: "test" });
  expect(Object.keys(actions)).toEqual(["proof"]);
  expect(actions.proof.failureReason).toEqual(complaint && expect.stringContaining(complaint));
});

test("a failed test stops a run that has the tests first, and any table that waits for its tests", async () => {
  const { run } = setUp();
  const files = { ...project("select 1 a", "select 2 a"), other: sqlx(`type: "view"`, "select 1 a") };
  expect((await run(files, { unitTests: "first" })).states).toEqual({
    proof: "FAILED",
    model: "SKIPPED",
    other: "SKIPPED",
  });
  const waiting = { overrides: { includeTestsInCompiledGraph: true }, selection: { actions: ["model"] } };
  expect((await run(files, waiting)).states).toEqual({ proof: "FAILED", model: "SKIPPED" });
  expect((await run(files, { selection: { actions: ["other"] } })).states).toEqual({ other: "SUCCEEDED" });
});

test("a project without tests is an error", async () => {
  await expect(setUp().run({ a: sqlx(`type: "view"`, "select 1 a") }, { mode: "test" })).rejects.toThrow(
    "no unit tests",
  );
});
