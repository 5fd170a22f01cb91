import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, sep } from "node:path";
import npa from "npm-package-arg";
import { gitText } from "../../proxy/git/run-git.ts";
import { commitOf, writeRepository, writeTree } from "../git.ts";
import { installPackages } from "../install/install.ts";

const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/** Undefined outside a repository, or in one that has none of the usual names. */
export async function defaultBranchOf(folder: string): Promise<string | undefined> {
  for (const ref of DEFAULT_BRANCHES) if (await commitOf(folder, ref)) return ref;
  return undefined;
}

/** Where the checkout branched from `ref`, so that what others have merged since doesn't count as its change. */
export async function branchPoint(folder: string, ref: string): Promise<string> {
  await gitText(folder, ["rev-parse", "--git-dir"]);
  const commit = await commitOf(folder, ref);
  if (!commit) throw new Error(`Git knows no \`${ref}\` here. In a shallow or single-branch clone, fetch it first.`);
  // A shallow clone may lack the history that they share.
  return gitText(folder, ["merge-base", commit, "HEAD"]).catch(() => commit);
}

const textOf = (...path: string[]): string | undefined =>
  existsSync(join(...path)) ? readFileSync(join(...path), "utf8") : undefined;

/** Not if one is a `file:` package, whose files the branch may have changed. */
function hasSamePackages(folder: string, base: string): boolean {
  if (["package.json", "package-lock.json"].some((name) => textOf(folder, name) !== textOf(base, name))) return false;
  const { dependencies = {} } = JSON.parse(textOf(base, "package.json")!.trim()) as { dependencies?: object };
  return Object.values(dependencies).every((spec: string) => !/^(directory|file)$/.test(npa(`a@${spec}`).type));
}

function copyPackages(folder: string, base: string): void {
  const own = join(folder, "node_modules");
  const isWanted = (path: string): boolean =>
    !["@dataform/cli", "@dataform/core", ".bin"].includes(relative(own, path).replaceAll(sep, "/"));
  if (existsSync(own))
    cpSync(own, join(base, "node_modules"), { recursive: true, dereference: true, filter: isWanted });
}

/** Calls `work` with a folder that holds the project as of a commit, or with nothing if it wasn't there yet. */
export async function withCheckout<Result>(
  folder: string,
  commit: string,
  work: (base: string | undefined) => Promise<Result>,
): Promise<Result> {
  const scratch = mkdtempSync(join(tmpdir(), "sluice-base-"));
  try {
    const base = join(scratch, "project");
    const [root, prefix] = [
      await gitText(folder, ["rev-parse", "--show-toplevel"]),
      await gitText(folder, ["rev-parse", "--show-prefix"]),
    ];
    const tree = await gitText(root, ["rev-parse", "--verify", "--quiet", `${commit}:${prefix}`]).catch(
      () => undefined,
    );
    if (!tree) return await work(undefined);
    await writeTree(root, tree, base);
    if (!existsSync(join(base, "package.json")) || existsSync(join(base, "node_modules"))) return await work(base);
    if (hasSamePackages(folder, base)) {
      copyPackages(folder, base);
      return await work(base);
    }
    const whole = join(scratch, "repository");
    await writeRepository(root, commit, whole);
    await installPackages(join(whole, prefix), {}, { withCore: false });
    return await work(join(whole, prefix));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
