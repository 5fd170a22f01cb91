import { execFileSync } from "node:child_process";
import type { HostedRepository } from "../../../e2e/support/git-host.ts";
import { git } from "../../../e2e/support/repositories.ts";

// These write what git's own commands would refuse or tidy up.

export function writeObject(remote: HostedRepository, type: string, input: string | Buffer): string {
  const args = ["hash-object", "-w", "--literally", "-t", type, "--stdin"];
  return execFileSync("git", args, { cwd: remote.path, input, encoding: "utf8" }).trim();
}

/** Names are Latin-1, one character a byte, and entries are in the order given. */
export function writeTree(remote: HostedRepository, entries: [mode: string, name: string, oid: string][]): string {
  const parts = entries.flatMap(([mode, name, oid]) => [
    Buffer.from(`${mode} ${name}\0`, "latin1"),
    Buffer.from(oid, "hex"),
  ]);
  return writeObject(remote, "tree", Buffer.concat(parts));
}

/** Moves `main` to a new commit, and returns its id. */
export function commitTree(remote: HostedRepository, tree: string, parent?: string): string {
  const commit = git(remote.path, "commit-tree", "-m", "Start", ...(parent ? ["-p", parent] : []), tree);
  git(remote.path, "update-ref", "refs/heads/main", commit);
  return commit;
}
