import { expect, test } from "vitest";
import { testProject } from "../testing/test-project.ts";

test("--json lists every diagnostic by file, with the overrides applied, and only an error fails", async () => {
  const { sluice } = testProject({
    "definitions/b.sqlx": 'config { type: "view" }\nSELECT * FROM ${ref(dataform.projectConfig.vars.from ?? "gone")}',
    "definitions/a.sqlx": 'config { type: "view", columns: { gone: "Not there" } }\nSELECT 1 AS n',
    "definitions/c.js": 'console.log("noise"); declare({ name: "there" });',
  });
  const [broken, overridden] = await Promise.all([sluice("lint", ".", "--json"), sluice("lint", "--vars=from=there")]);
  const message = expect.any(String);
  expect(JSON.parse(broken.stdout)).toEqual([
    { file: "definitions/a.sqlx", line: 1, column: 35, severity: "warning", code: expect.any(String), message },
    { file: "definitions/b.sqlx", line: 2, column: 58, severity: "error", code: "unknown-ref", message },
  ]);
  expect(broken.status).toBe(1);
  expect(overridden.stdout).toMatch(/^definitions\/a\.sqlx:1:35: warning: .*\n0 error\(s\), 1 warning\(s\)\.\n$/);
  expect(overridden.status).toBe(0);
});

test("a fixture that can't be read is an error on its line", async () => {
  const { sluice } = testProject({
    "definitions/sources.js": 'for (const name of ["a", "b"]) declare({ schema: "raw", name });',
    "fixtures/raw/a.csv": "id\n1\n2,3\n",
    "fixtures/raw/b.csv": "id\nx\n",
    "fixtures/raw/b.schema.json": '[{ "name": "id", "type": "INT64" }]',
  });
  expect(JSON.parse((await sluice("lint", ".", "--json")).stdout)).toMatchObject([
    { file: "fixtures/raw/a.csv", line: 3, severity: "error", code: "unreadable-rows" },
    { file: "fixtures/raw/b.csv", line: 2, message: expect.stringContaining("doesn't fit `id`") },
  ]);
});
