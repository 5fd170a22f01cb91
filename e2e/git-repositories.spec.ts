import { join } from "node:path";
import { PROJECT } from "./editor-page.ts";
import { test } from "./git-page.ts";
import { createCheckout, expect, git } from "./support/fixtures.ts";

test("the first visit opens the sample, later ones the last workspace, and a new project can replace it", async ({
  ide,
  page,
  sluice,
  tempFolder,
}) => {
  await page.goto("/");
  await expect(ide.activeTab).toContainText("orders.sqlx");
  await ide.append("shop.js", "// moved along");
  await page.keyboard.press("ControlOrMeta+Shift+G");
  await page.keyboard.type("Half a thought");
  await ide.createWorkspace("trial");
  await expect(page.getByRole("textbox", { name: /^Source of/ })).toBeFocused();
  await expect(ide.tabs).toHaveText(["orders.sqlx", "shop.js"]);
  await expect(page.getByLabel("Commit message")).toHaveValue("Half a thought");
  await page.goto("/");
  await ide.inWorkspace("trial");
  await expect(ide.source).toContainText("// moved along");

  await ide.chooseFromMenu("Workspace", "Delete this workspace…");
  await expect(ide.dialog).toContainText("1 uncommitted file");
  await ide.button("Delete workspace").click();
  await ide.inWorkspace("main");
  await (await ide.showHistory("Discarded")).getByText("Deleted workspace trial").click();
  await ide.button("Restore the workspace").click();
  await ide.inWorkspace("trial");
  await expect(ide.source).toContainText("// moved along");
  await ide.chooseFromMenu("Repository", "Remove this repository…");
  await expect(ide.dialog).toContainText("its only copy");
  await ide.button("Remove repository").click();
  await expect(page).toHaveURL("/home");
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Repositories" })).toBeVisible();
  await expect(page.getByRole("region", { name: "In this browser" })).toBeHidden();

  await ide.button(/^Start a new project/).click();
  await page.getByLabel("Name").fill("analytics");
  await ide.button("Create project").click();
  await expect(ide.dialog.getByRole("alert")).toContainText("project's ID");
  await page.getByLabel("Google Cloud project").fill("acme-data");
  await ide.button("Create project").click();
  await ide.inWorkspace("main");
  await ide.open("second_table.sqlx");
  await expect(ide.sql).toContainText(/FROM\s`acme-data\.dataform_dev\w+_main\.first_view`/);
  await expect(ide.button("0 errors, 0 warnings")).toBeVisible();

  const bare = join(tempFolder, "analytics.git");
  git(tempFolder, "init", "--bare", bare);
  await ide.button("only in this browser").click();
  await page.getByLabel("Repository address").fill(bare);
  await ide.button("Add remote").click();
  await expect(ide.dialog.getByRole("alert")).toContainText("sluice serve PATH");
  await sluice.restart(bare);
  await ide.button("Add remote").click();
  await ide.button("Push 1 commit").click();
  await ide.button("Push to main").click();
  await expect(ide.status).toContainText("nothing to push");
  expect(git(bare, "show", "main:workflow_settings.yaml")).toContain("acme-data");
  await ide.chooseFromMenu("Repository", "Clone a repository");
  await page.getByLabel("Repository address").fill(bare);
  await expect(ide.dialog).toContainText("already in this browser");
});

test("a repository with several projects asks which to open", async ({ ide, page, gitHost }) => {
  const inFolder = (folder: string) => Object.entries(PROJECT).map(([path, text]) => [`${folder}/${path}`, text]);
  await ide.startClone(
    gitHost.createRepository("mono", Object.fromEntries(["finance", "sales"].flatMap(inFolder))).url,
  );
  await ide.pick("sales");
  await expect(ide.button("Repository: mono/sales")).toBeVisible();
  await page.reload();
  await expect(ide.button("Repository: mono/sales")).toBeVisible();
  await ide.inWorkspace("main");
});

test("serving another PATH leads to it, even if it was opened before", async ({ ide, sluice, tempFolder }) => {
  for (const name of ["first", "second", "first"]) {
    await ide.serveAndVisit(sluice, createCheckout(join(tempFolder, name), PROJECT));
    await expect(ide.button(`Repository: ${name}`)).toBeVisible();
    await ide.saved();
  }
});
