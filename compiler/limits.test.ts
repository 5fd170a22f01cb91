import { expect, test } from "vitest";
import { SqlTotal } from "./evaluate/project-size.ts";
import { Heartbeat } from "./heartbeat.ts";
import { compile, createCompiler } from "./testing/compile.ts";

const FINE = { "definitions/fine.sqlx": 'config { type: "view" }\nSELECT 1' };
const BAD = "definitions/bad.sqlx";

/** A clock that moves as it is read, so that no test depends on the machine's speed. */
function ticking() {
  let readings = 0;
  return { elapsedMs: () => readings++ * 50 };
}

test.each([
  ["time-limit", "js { for (;;) {} }"],
  ["time-limit", "SELECT ${(() => { for (;;) try { for (;;) {} } catch {} })()}"],
  ["time-limit", "config { description: String(/(a+)+$/.test('a'.repeat(60) + 'b')) }"],
  ["memory-limit", "js { const all = []; for (;;) all.push(new Uint8Array(2 ** 26)); }"],
  ["memory-limit", "js { new Uint8Array(520 * 2 ** 20); }"],
  ["memory-limit", "js { for (let text = 'x'; ; ) text += text; }"],
  ["stack-limit", "js { const down = () => down() + 1; down(); }"],
  ["stack-limit", `SELECT \${${"[".repeat(50_000)}${"]".repeat(50_000)}}`],
  ["stack-limit", "js { JSON.parse('['.repeat(1e6)); }"],
  ["sql-limit", "SELECT ${'1'.repeat(2e6)}"],
  ["file-too-large", " ".repeat(20_000_001)],
])("%s stops only its own file, until that is mended: %#", async (code, text) => {
  const compiler = createCompiler({ ...FINE, [BAD]: text }, code === "time-limit" ? ticking() : {});
  await compiler.compile();
  expect(compiler.diagnostics()).toMatchObject([{ path: BAD, code }]);
  expect(compiler.officialGraph().tables).toHaveLength(1);

  await compiler.compile([{ path: BAD, text: "SELECT 1" }]);
  expect(compiler.diagnostics()).toEqual([]);
  expect(compiler.officialGraph().operations).toHaveLength(1);
});

test.each([
  ["100,000 actions", { "definitions/many.js": "dataform.actions.length = 100_001;" }],
  ["100,000 files", Object.fromEntries(Array.from({ length: 100_000 }, (_, n) => [`definitions/${n}.sqlx`, ""]))],
])("a project over %s is refused whole, until it is smaller", async (limit, files) => {
  const compiler = createCompiler({ ...FINE, ...files });
  await compiler.compile();
  expect(compiler.diagnostics()).toMatchObject([
    { path: "workflow_settings.yaml", severity: "error", message: expect.stringContaining(`limit of ${limit}`) },
  ]);
  expect(compiler.officialGraph().tables).toBeUndefined();

  await compiler.compile(Object.keys(files).map((path) => ({ path, text: null })));
  expect([compiler.diagnostics(), compiler.officialGraph().tables.length]).toEqual([[], 1]);
});

test("all the SQL of a project has a limit too", () => {
  const [total, action] = [new SqlTotal(), { query: " ".repeat(1e6), postOps: [" ".repeat(1e6)] }];
  for (let count = 0; count < 125; count++) total.add(BAD, action);
  expect(() => total.add(BAD, action)).toThrow("limit of 250 million characters");
});

test("an endless include that many files call is blamed once, and not tried for each", async () => {
  const callers = Array.from({ length: 30 }, (_, n) => [`definitions/c${n}.sqlx`, "SELECT ${lib.spin()}"]);
  const files = { ...FINE, "includes/lib.js": "exports.spin = () => { for (;;) {} };", ...Object.fromEntries(callers) };
  const { diagnostics, graph } = await compile(files, ticking());
  expect(diagnostics.filter(({ causedBy }) => !causedBy)).toMatchObject([
    { path: "includes/lib.js", code: "time-limit" },
  ]);
  expect(graph.tables).toHaveLength(1);
});

test("after 8 stopped files the rest are not tried", async () => {
  const endless = Array.from({ length: 9 }, (_, n) => [`definitions/e${n}.sqlx`, "js { for (;;) {} }"]);
  const { diagnostics } = await compile(Object.fromEntries(endless), ticking());
  expect(diagnostics.filter(({ message }) => message.includes("8 others had to be stopped"))).toHaveLength(1);
});

test.each([
  [
    "over 2 million values",
    Array.from({ length: 7 }, (_, n) => `a${n}: &a${n} [${(n ? `*a${n - 1},` : "1,").repeat(9)}]`).join("\n"),
  ],
  ["nesting", `a: ${"[".repeat(101)}${"]".repeat(101)}`],
])("YAML is refused for %s", async (message, text) => {
  const { diagnostics } = await compile({ ...FINE, "definitions/actions.yaml": text });
  expect(diagnostics).toMatchObject([{ code: "invalid-yaml", message: expect.stringContaining(message) }]);
});

test("slow JavaScript gives way to a newer edit", async () => {
  const heartbeat = new Heartbeat();
  const compiler = createCompiler({ ...FINE, [BAD]: "js { for (;;) {} }" }, { ...ticking(), heartbeat });
  heartbeat.hasNewerEdit = true;
  expect(await compiler.compile()).toBeUndefined();
  heartbeat.hasNewerEdit = false;
  const update = await compiler.compile([{ path: BAD, text: null }]);
  expect(update).toMatchObject({ reset: true, changedActions: [{ name: "fine" }] });
});

test("project code that breaks the built-ins gets an error, and the compiler goes on", async () => {
  const breaking = "Array.prototype.push = Object.keys = JSON.stringify = null; publish('a', 'SELECT 1');";
  const compiler = createCompiler({ ...FINE, "definitions/a.js": breaking });
  await compiler.compile();
  expect(compiler.diagnostics()).toContainEqual(expect.objectContaining({ path: "definitions/a.js" }));
  await compiler.compile([{ path: "definitions/a.js", text: "" }], { clean: true });
  expect(compiler.diagnostics()).toEqual([]);
});

test.each(["RegExp.$1", "structuredClone({})", "fetch('/')", "setTimeout(() => {})"])(
  "%s is an error, not another result than V8's",
  async (code) => {
    const { diagnostics } = await compile({ [BAD]: `SELECT \${${code}}` });
    expect(diagnostics).toMatchObject([{ path: BAD, severity: "error" }]);
  },
);
