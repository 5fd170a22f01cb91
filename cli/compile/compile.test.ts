import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { projectOf } from "../../compiler/testing/compile.ts";
import { readCase, runOfficialCli } from "../../compiler/testing/official-cli.ts";
import { makeTempFolder, removeFolder, writeFiles } from "../../e2e/support/repositories.ts";
import { SLUICE_BIN } from "../../e2e/support/sluice-process.ts";

const view = (body) => `config { type: "view" }\n${body}`;

function folderOf(files) {
  const folder = makeTempFolder();
  onTestFinished(() => removeFolder(folder));
  writeFiles(folder, projectOf(files));
  return folder;
}

const start = (folder, flags) => spawn(process.execPath, [SLUICE_BIN, "compile", folder, ...flags]);

async function run(folder, ...flags) {
  const child = start(folder, flags);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { stdout, stderr, status };
}

async function printedByBoth(flags) {
  const { "definitions/qualified.sqlx": _namesTheDefaultDataset, ...files } = readCase("gates");
  const [official, ours] = await Promise.all([runOfficialCli(files, flags), run(folderOf(files), ...flags)]);
  expect(ours.status).toBe(0);
  return [ours.stdout, official];
}

test("overrides and selection give the official CLI's JSON", async () => {
  const printed = await printedByBoth(
    `--json --default-database=db --default-schema=base --default-location=US --assertion-schema=tests --vars=a=1,b=2
     --database-suffix=x --schema-suffix=y --table-prefix=z --disable-assertions --default-reservation=none
     --output-actions=z_tested,z_only_one --output-include-deps --output-include-dependents`.split(/\s+/),
  );
  const [ours, official] = printed.map((json) => JSON.parse(json));
  expect(ours.tables.length).toBeGreaterThan(2);
  expect(ours).toEqual(official);
});

test("--dot is the official CLI's", async () => {
  const [ours, official] = await printedByBoth(["--dot", "--output-actions", "all", "a", "--output-include-deps"]);
  expect(ours).toBe(official);
});

test("the summary is the official CLI's", async () => {
  const [ours, official] = await printedByBoth([]);
  expect(ours).toBe(stripVTControlCharacters(official).replace("Compiling...\n\n", ""));
});

test("with errors it exits 1, and standard output still holds only the JSON", async () => {
  const folder = folderOf({
    "definitions/fine.js": 'console.log("Hello\\u001b[2J"); publish("fine", "SELECT 1");',
    "definitions/bad.sqlx": view('SELECT * FROM ${ref("fnie")}'),
  });
  const { stdout, stderr, status } = await run(folder, "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout).graphErrors.compilationErrors).toMatchObject([{ fileName: "definitions/bad.sqlx" }]);
  expect(stderr).toBe(
    "Hello\\u001b[2J\ndefinitions/bad.sqlx:2:22: error: No action is named `fnie`. Did you mean `fine`?\n",
  );
});

test.each([
  [["--json", "--dot"], "cannot be used with"],
  [["--vars=a"], "is not name=value"],
  [["--schema-suffix=a-b"], "only letters"],
  [["--timeout=soon"], "Give a duration"],
  [["--timeout=3 moons"], "Give a duration"],
  [["--output-include-deps"], "need --output-actions"],
  [["--output-actions=twin"], "names several actions"],
])("%j is refused", async (flags, message) => {
  const twins = 'for (const schema of ["a", "b"]) publish("twin", { schema }).query("SELECT 1");';
  const result = await run(folderOf({ "definitions/twins.js": twins }), ...flags);
  expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
});

test("a link is followed inside the project, and never out of it", async () => {
  const outside = folderOf({ "secret.json": '"secret"' });
  const folder = folderOf({ "lib/a.sqlx": view("SELECT 1"), "definitions/b.js": 'publish("b", require("./s.json"));' });
  symlinkSync(join(folder, "lib"), join(folder, "definitions/linked"));
  symlinkSync(join(folder, "definitions"), join(folder, "definitions/loop"));
  symlinkSync(join(outside, "secret.json"), join(folder, "definitions/s.json"));
  const { stdout, stderr } = await run(folder, "--json");
  expect(JSON.parse(stdout).tables).toMatchObject([{ fileName: "definitions/linked/a.sqlx" }]);
  expect(stderr).toContain("outside the project's folder");
});

test("a built-in that the sandbox can't interrupt is stopped from outside", async () => {
  const stuck = "Array.prototype.lastIndexOf.call({ length: 2 ** 50 }, 1);";
  const folder = folderOf({ "definitions/stuck.js": stuck, "definitions/fine.sqlx": view("SELECT 1") });
  const { stdout, stderr } = await run(folder, "--quiet");
  expect(stdout).toContain("Compiled 1 action(s).");
  expect(stderr).toMatch(/^definitions\/stuck.js:1:1: error: This JavaScript was stopped/);
});

test("--timeout ends the whole compile", async () => {
  const result = await run(folderOf({ "definitions/slow.js": "for (;;) {}" }), "--timeout", "500ms");
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("ran past --timeout") });
});

test("--watch follows a file as it is added, broken and mended, and a seed", async () => {
  const folder = folderOf({ "definitions/a.sqlx": view("SELECT 1") });
  const child = start(folder, ["--watch", "--quiet"]);
  onTestFinished(() => child.kill());
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (printed += chunk));
  const sees = (words) => vi.waitFor(() => expect(printed).toContain(words), { timeout: 30_000 });

  await sees("Compiled 1 action(s).");
  writeFiles(folder, { "definitions/new/b.sqlx": view('SELECT * FROM ${ref("c")}') });
  await sees("No action is named `c`");
  writeFiles(folder, { "definitions/new/c.sqlx": view("SELECT 1") });
  await sees("Compiled 3 action(s).");
  writeFiles(folder, { "sluice.yaml": "", "seeds/d.csv": "n\n1\n" });
  await sees("Compiled 4 action(s).");
  writeFiles(folder, { "seeds/e.csv": "n\n1\n" });
  await sees("Compiled 5 action(s).");
});
