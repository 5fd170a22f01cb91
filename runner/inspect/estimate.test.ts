import { expect, test } from "vitest";
import { runnerTests, sqlx } from "../testing/test-runner.ts";

const open = await runnerTests();
const table = (body) => sqlx('type: "table"', body);
const incremental = (options = "") => sqlx(`type: "incremental", ${options}`, "SELECT 1 AS id");

function setUp() {
  const tests = open();
  async function estimate(files, { fixtures = undefined, ...options } = {}) {
    const estimates = await tests.call("estimate", { ...(await tests.requestFor(files, options)), fixtures });
    return Object.fromEntries(estimates.map((each) => [each.name.split(".").at(-1), each]));
  }
  return { ...tests, estimate };
}

test("before a first run it makes nothing, and knows no bytes for what waits on the run", async () => {
  const { estimate, warehouse, dataset } = setUp();
  const found = await estimate({
    first: table("SELECT 1 AS id"),
    second: table('SELECT * FROM ${ref("first")}'),
    window: sqlx('type: "view"', 'SELECT * FROM ${ref("first")}'),
    check: sqlx('type: "assertion"', 'SELECT * FROM ${ref("first")}'),
    script: sqlx("hasOutput: true", "CREATE TABLE ${self()} (id INT64)\n---\nINSERT ${self()} SELECT 1"),
    off: sqlx('type: "table", disabled: true', "SELECT nothing"),
  });
  expect(found.first).toMatchObject({ effect: "create", bytes: "0", statements: [expect.stringContaining("CREATE")] });
  expect(found.window.bytes).toBe("0");
  expect([found.second.bytes, found.check.bytes]).toEqual([undefined, undefined]);
  expect([found.script.statements.length, found.off.statements.length]).toEqual([2, 0]);
  expect(Object.values(found).filter(({ failure }) => failure)).toEqual([]);
  expect((await warehouse.call(`/datasets/${dataset}`)).error.code).toBe(404);
});

test("after a run it says what becomes of each table, and what is read", async () => {
  const { estimate, run, rows } = setUp();
  const files = {
    log: incremental(),
    keyed: incremental('uniqueKey: ["id"]'),
    safe: incremental("protected: true"),
    copy: table('SELECT * FROM ${ref("log")}'),
  };
  await run(files);
  const effects = (found) => Object.keys(files).map((name) => found[name].effect);
  const found = await estimate(files);
  expect(effects(found)).toEqual(["append", "merge", "append", "replace"]);
  expect(Number(found.copy.bytes)).toBeGreaterThan(0);
  expect(effects(await estimate(files, { fullRefresh: true }))).toEqual(["rebuild", "rebuild", "protected", "replace"]);
  expect(await rows("log")).toEqual(["1"]);
});

test("it foretells only the failures that the run can't mend", async () => {
  const { estimate } = setUp();
  const found = await estimate({
    wrong: table("SELECT nothing"),
    slip: table('SELECT , FROM ${ref("wrong")}'),
    after: table("SELECT 1 AS id\npost_operations { SELECT , }"),
    prepared: table("pre_operations { CREATE TABLE ds.own (id INT64) }\nSELECT * FROM ds.own"),
    dynamic: sqlx("", "EXECUTE IMMEDIATE 'SELECT 1'"),
  });
  expect(found.wrong.failure).toMatchObject({ place: { field: "query", offset: 8 } });
  expect(found.slip.failure.message).toMatch(/^Syntax error/);
  expect(found.after.failure.place.field).toBe("postOps");
  for (const { failure, bytes } of [found.prepared, found.dynamic])
    expect([failure, bytes]).toEqual([undefined, undefined]);
});

test("it foretells a valid query whose rows can't be stored", async () => {
  const { estimate, run, rows } = setUp();
  await run({ log: incremental(), grown: incremental() });
  const found = await estimate({
    twice: table("SELECT 1 AS a, 2 AS a"),
    unnamed: sqlx('type: "assertion"', "SELECT 1"),
    log: sqlx('type: "incremental"', "SELECT 1 AS renamed"),
    grown: sqlx('type: "incremental", onSchemaChange: "SYNCHRONIZE"', "SELECT 1 AS renamed"),
    fresh: sqlx('type: "table", schema: "not_made_yet"', "SELECT 1 AS id"),
  });
  expect(
    Object.keys(found)
      .filter((name) => found[name].failure)
      .toSorted(),
  ).toEqual(["log", "twice", "unnamed"]);
  expect([found.fresh.bytes, await rows("log")]).toEqual(["0", ["1"]]);
});

test("a fixture excuses a failure only until it is loaded", async () => {
  const { estimate, dataset, requestFor, start, ended } = setUp();
  const fixtures = [{ path: `fixtures/${dataset}/raw.csv`, base64: btoa("id\n1\n") }];
  const files = { wrong: table("SELECT nothing FROM ds.raw") };
  expect((await estimate(files, { fixtures })).wrong.failure).toBeUndefined();
  await ended(await start({ ...(await requestFor(files)), fixtures }));
  expect((await estimate(files, { fixtures })).wrong.failure.message).toContain("nothing");
});

test("it doesn't excuse a parent that is neither built nor in the run", async () => {
  const { estimate, dataset } = setUp();
  const fixtures = [{ path: `fixtures/${dataset}/raw.csv`, base64: btoa("id\n1\n") }];
  const files = {
    parent: sqlx('type: "view", schema: "unbuilt"', "SELECT * FROM ds.raw"),
    child: table('SELECT * FROM ${ref("parent")}, ds.raw AS raw'),
  };
  const { child } = await estimate(files, { fixtures, selection: { actions: ["child"] } });
  expect(child.failure.message).toMatch(/^Not found: Dataset \S+unbuilt/);
});

test("a table that is out of bounds fails alone, and an outage fails the whole", async () => {
  const { estimate, network, warehouse } = setUp();
  const files = { secret: table("SELECT 1 AS id"), open: table("SELECT 1 AS id") };
  const refuse = (code, reason) => {
    const error = { code, message: "No.", errors: [{ reason, message: "No." }] };
    network.answer = async (request, { path }) =>
      path.endsWith("/secret") ? Response.json({ error }, { status: code }) : warehouse.fetch(request);
  };
  refuse(403, "accessDenied");
  expect(await estimate(files)).toMatchObject({
    secret: { failure: { reason: "accessDenied" } },
    open: { bytes: "0" },
  });
  refuse(503, "backendError");
  await expect(estimate(files)).rejects.toThrow("No.");
});
