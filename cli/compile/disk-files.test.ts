import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Compiler } from "../../compiler/compiler.ts";
import { engine, SETTINGS } from "../../compiler/testing/compile.ts";
import { writeFiles } from "../../e2e/support/repositories.ts";
import { tempFolder } from "../../proxy/testing/test-proxy.ts";
import { DiskFiles } from "./disk-files.ts";

test("`require` reaches no file beside the project, however its path is written", async () => {
  const root = tempFolder();
  const paths = ["../../outside.json", "../outside.json", "a/../../outside.json", join(root, "outside.json")];
  const scripts = paths.map((path, n) => [
    `project/definitions/t${n}.js`,
    `publish("t${n}", require(${JSON.stringify(path)}))`,
  ]);
  writeFiles(root, {
    "outside.json": '"SELECT 1"',
    "project/workflow_settings.yaml": SETTINGS,
    ...Object.fromEntries(scripts),
  });
  const files = new DiskFiles(join(root, "project"));
  const compiler = new Compiler(files, { engine, now: 0, seed: 1, elapsedMs: () => 0 });
  await compiler.compile();
  expect([compiler.officialGraph().tables, compiler.diagnostics().length]).toEqual([undefined, paths.length]);
  expect(() => files.get("../outside.json")).toThrow("outside the project");
});

test("a file past the limit is refused without being read", () => {
  const root = tempFolder();
  writeFiles(root, { "a.sqlx": "" });
  truncateSync(join(root, "a.sqlx"), 20_000_001);
  expect(() => new DiskFiles(root).get("a.sqlx")).toThrow("limit of 20 MB");
});
