import { expect, PROJECT, test } from "./editor-page.ts";
import { RunPage } from "./run-page.ts";

const FILES = {
  ...PROJECT,
  "sluice.yaml": "releases: { live: { gitCommitish: main } }\nworkflows: { all: { releaseConfig: live } }\n",
  "tasks/count.py": 'from sluice import task\n@task\ndef count(ctx): return ctx.query("SELECT 7 AS n")[0]["n"]\n',
  "checks/count.py": `from sluice import check
@check(depends_on="count")
def enough(ctx): return ctx.warn("<s>too few", {"got": ctx.result_of("count").payload})
`,
  "definitions/actions.yaml": "actions:\n- notebook: {filename: report.ipynb}\n",
  "definitions/report.ipynb": JSON.stringify({ cells: [{ cell_type: "code", source: "print(6 * 7)" }] }),
};

test("Python runs only with --allow-python, and a run shows a check's result and the executed notebook", async ({
  page,
  openProject,
  sluice,
  checkout,
}) => {
  await openProject(FILES);
  const run = new RunPage(page);
  await run.openDialog("count");
  await expect(run.dialog).toContainText("--allow-python");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Releases", exact: true }).click();
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(page.getByRole("dialog")).toContainText("--allow-python");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Code", exact: true }).click();

  await sluice.restart(checkout, "--allow-python");
  await run.openDialog("count, enough, report");
  await expect(run.plan).toHaveCount(3);
  await run.dialog.getByRole("checkbox", { name: /^Allow all 3/ }).check();
  await run.finish(/^Succeeded/);

  await page.getByRole("button", { name: "Runs", exact: true }).click();
  await page.getByRole("row", { name: /^Warned enough/ }).click();
  await expect(page.getByRole("region", { name: "Output" })).toContainText(/<s>too few[^]*"got": 7/);
  await page.getByRole("row", { name: /^Succeeded report/ }).click();
  await expect(page.getByRole("document", { name: "Executed notebook" })).toContainText("42");
});
