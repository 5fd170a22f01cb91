import { expect, test } from "vitest";
import type { HostedRepository } from "../../e2e/support/git-host.ts";
import { storage } from "./storage.ts";
import { commitTree, writeObject, writeTree } from "./testing/objects.ts";
import { AUTHOR, clone, hostRepository, tryClone } from "./testing/remote.ts";

const UNSAFE_NAMES = ["..", ".git", ".GIT", "git~1", ".git .", ".g\u200cit", "a/b", "..\\x"];

const fileNamed = (remote: HostedRepository, name: string) => ["100644", name, writeObject(remote, "blob", name)];

/** 501,501 files and folders, in two objects. */
function hugeTree(remote: HostedRepository): string {
  const repeat = (length: number, mode: string, oid: string) =>
    writeTree(
      remote,
      Array.from({ length }, (_, index) => [mode, `${1000 + index}`, oid]),
    );
  return repeat(501, "40000", repeat(1000, "100644", writeObject(remote, "blob", "x")));
}

test.each(UNSAFE_NAMES)("a tree with an entry %j is refused", async (name) => {
  const remote = hostRepository();
  const inside = writeTree(remote, [fileNamed(remote, "config")]);
  commitTree(remote, writeTree(remote, [["40000", Buffer.from(name).toString("latin1"), inside]]));
  expect(await tryClone(remote.url)).toMatchObject({ ok: false, message: expect.stringContaining(`holds "${name}"`) });
  expect(await storage.listRepositories()).toEqual([]);
});

test("an unsafe path in an older commit can't be listed or read, and other files keep their history", async () => {
  const remote = hostRepository();
  const [file, outside] = [fileNamed(remote, "a"), writeTree(remote, [fileNamed(remote, "x")])];
  const first = commitTree(remote, writeTree(remote, [fileNamed(remote, "b")]));
  const unsafe = commitTree(remote, writeTree(remote, [["40000", "..", outside], file]), first);
  const mended = commitTree(remote, writeTree(remote, [file]), unsafe);
  const { id } = await clone(remote);

  for (const commit of [unsafe, mended])
    await expect(storage.readChanges(id.repositoryId, commit)).rejects.toThrow('holds ".."');
  await expect(storage.readFileAt(id.repositoryId, unsafe, "../x")).rejects.toThrow('holds ".."');
  expect(await storage.readLog(id, 10, "a")).toMatchObject([{ oid: unsafe }]);
});

test.each(["..", ".git", ".g\u200cit"])("a folder named %j can't be imported or committed", async (name) => {
  const main = await clone(hostRepository({ a: "1" }));
  const path = `${name}/config`;
  const files = [{ path, bytes: new Uint8Array() }];
  await expect(storage.importFiles(main.id, files)).rejects.toThrow(`Git doesn't allow the path "${path}"`);
  await expect(storage.createRepository("new", files, AUTHOR)).rejects.toThrow(`Git doesn't allow the path "${path}"`);
  await main.edit({ [path]: "" });
  await expect(main.commit()).rejects.toThrow(`Git doesn't allow "${name}" here`);
});

test("a tree of more than 500,000 entries is not opened", async () => {
  const remote = hostRepository();
  commitTree(remote, hugeTree(remote));
  expect(await tryClone(remote.url)).toMatchObject({ ok: false, message: expect.stringContaining("limit of 500,000") });
});

test("an older commit that changes more than 500,000 entries is not listed", async () => {
  const remote = hostRepository();
  const huge = commitTree(remote, hugeTree(remote));
  commitTree(remote, writeTree(remote, [fileNamed(remote, "a")]), huge);
  const { id } = await clone(remote);
  const listing = storage.readChanges(id.repositoryId, huge).then(({ length }) => length);
  await expect(listing).rejects.toThrow("limit of 500,000");
});
