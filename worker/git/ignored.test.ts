import { expect, onTestFinished, test } from "vitest";
import { createCheckout, git, makeTempFolder, removeFolder, writeFiles } from "../../e2e/support/repositories.ts";
import { ignoreRules } from "./ignored.ts";

const RULES = {
  ".gitignore": "\ufeff*.log\r\n!keep.log\r\n/top\r\nbuild/\r\n# comment\r\ndocs/**/draft*\r\n\\#hash\r\n",
  "a/.gitignore": "!*.log\n/only\nany\nb/deep\n!build/\nspace \n",
  "[x]/.gitignore": "inside\r\n\r\n",
  "build/.gitignore": "!*\n",
};
const NAMES = "x.log Y.LOG keep.log top only any deep inside draft.md #hash space plain".split(" ");
const FOLDERS = ["", "a/", "a/b/", "a/c/b/", "a/build/", "build/", "c/build/", "docs/", "docs/1/2/", "[x]/", "x/"];

test("the same files are ignored as by git", () => {
  const folder = createCheckout(makeTempFolder());
  onTestFinished(() => removeFolder(folder));
  const paths = FOLDERS.flatMap((each) => NAMES.map((name) => each + name));
  writeFiles(folder, { ...RULES, ...Object.fromEntries(paths.map((path) => [path, ""])) });
  const seenByGit = new Set(
    git(folder, "-c", "core.ignoreCase=false", "ls-files", "-z", "--others", "--exclude-standard").split("\0"),
  );

  const isIgnored = ignoreRules(
    new Map(Object.entries(RULES).map(([path, text]) => [path, { kind: "text", mode: "100644", text }])),
  );
  expect(paths.filter(isIgnored)).toEqual(paths.filter((path) => !seenByGit.has(path)));
});
