import "./testing/browser.ts";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { openDB } from "idb";
import { expect, test } from "vitest";
import { storage } from "./storage.ts";

const MAIN = { repositoryId: "shop", branch: "main" };

/** Writes version 1 as released, without our code. Users hold this, so never change it to make a test pass. */
async function storeVersion1(text: string) {
  const db = await openDB("sluice-git", 1, {
    upgrade(created) {
      created.createObjectStore("repositories", { keyPath: "id" });
      created.createObjectStore("workspaces", { keyPath: ["repositoryId", "branch"] });
      created.createObjectStore("edits", { keyPath: ["repositoryId", "branch", "path"] });
      created.createObjectStore("gitFiles");
      created.createObjectStore("snapshots");
    },
    blocking: () => db.close(),
  });
  async function object(type: string, content: Buffer): Promise<string> {
    const bytes = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const oid = createHash("sha1").update(bytes).digest("hex");
    await db.put("gitFiles", new Uint8Array(deflateSync(bytes)), [
      "shop",
      `objects/${oid.slice(0, 2)}/${oid.slice(2)}`,
    ]);
    return oid;
  }
  const blob = await object("blob", Buffer.from(text));
  const tree = await object("tree", Buffer.concat([Buffer.from("100644 a.sqlx\0"), Buffer.from(blob, "hex")]));
  const head = await object(
    "commit",
    Buffer.from(`tree ${tree}\nauthor A <a@b> 1 +0000\ncommitter A <a@b> 1 +0000\n\nStart\n`),
  );
  const remote = { kind: "url", url: "https://git.example/shop.git" };
  await db.put("gitFiles", new TextEncoder().encode(`${head}\n`), ["shop", "refs/remotes/origin/main"]);
  await db.put("repositories", { id: "shop", name: "Shop", remote, defaultBranch: "main", projectFolder: null });
  await db.put("workspaces", { ...MAIN, head });
  await db.put("edits", { ...MAIN, path: "b.sqlx", file: { kind: "text", mode: "100644", text: "typed" } });
  return { db, head, blob };
}

/** Version 2 as released, with a merge under way and a deleted workspace. Never change this either. */
async function storeVersion2() {
  const { head, blob } = await storeVersion1("SELECT 4");
  const db = await openDB("sluice-git", 2, {
    upgrade(upgraded) {
      upgraded.createObjectStore("merges");
      upgraded.createObjectStore("discards", { keyPath: ["repositoryId", "id"] });
    },
    blocking: () => db.close(),
  });
  const edit = (text: string) => new Map([["a.sqlx", { kind: "text", mode: "100644", text }]]);
  const binary = { kind: "binary", mode: "100644", text: "", oid: blob, secrets: ["a key"] };
  const options = { ours: edit("ours"), theirs: new Map([["a.sqlx", null]]), both: edit("both") };
  const merge = {
    source: "main",
    theirs: head,
    stage: "commits",
    conflicts: [{ kind: "deleted", path: "a.sqlx", options, choice: "ours" }],
    before: { head, edits: edit("set aside") },
  };
  const reverted = { ...MAIN, id: "1", reason: "reverted", time: 1, files: new Map([["key.pem", binary]]) };
  const deleted = { ...MAIN, branch: "fix", id: "2", reason: "workspaceDeleted", time: 2, files: edit("fixed") };
  await db.put("merges", merge, ["shop", "main"]);
  await db.put("discards", reverted);
  await db.put("discards", { ...deleted, head, merge });
  return { head, merge, reverted, deleted };
}

test("version 1 opens", async () => {
  const { head } = await storeVersion1("SELECT 1");
  expect(await storage.listRepositories()).toMatchObject([
    { name: "Shop", remote: { kind: "url" }, workspaces: ["main"] },
  ]);
  expect(await storage.readWorkspace(MAIN)).toMatchObject({
    head,
    committed: new Map([["a.sqlx", { kind: "text", mode: "100644", text: "SELECT 1" }]]),
    edits: new Map([["b.sqlx", { kind: "text", mode: "100644", text: "typed" }]]),
  });
  expect(await storage.readProgress(MAIN)).toMatchObject({ published: true, unpushedCommits: 0 });
});

test("version 2 opens whole", async () => {
  const { head, merge, reverted, deleted } = await storeVersion2();
  expect((await storage.readWorkspace(MAIN))?.merge).toEqual(merge);
  expect(await storage.listDiscards("shop")).toEqual(
    [deleted, reverted].map(({ files, ...summary }) => ({ ...summary, paths: [...files.keys()] })),
  );
  expect(await storage.readDiscardedFiles("shop", "1")).toEqual(reverted.files);
  const branch = await storage.restoreWorkspace("shop", "2");
  expect(await storage.readWorkspace({ ...MAIN, branch })).toMatchObject({ head, merge, edits: deleted.files });
});

test("a snapshot of another commit spares reading the blobs that it has", async () => {
  const { db, blob } = await storeVersion1("SELECT 2");
  const file = { kind: "text", mode: "100644", text: "SELECT 2" };
  await db.put("snapshots", { commit: "0".repeat(40), files: [{ path: "old.sqlx", oid: blob, file }] }, "shop");
  await db.delete("gitFiles", ["shop", `objects/${blob.slice(0, 2)}/${blob.slice(2)}`]);
  expect((await storage.readWorkspace(MAIN))?.committed).toEqual(new Map([["a.sqlx", file]]));
});

test("damaged records cost only what is damaged", async () => {
  const { db } = await storeVersion1("SELECT 3");
  await db.put("repositories", { id: "shop", remote: 7 });
  await db.put("snapshots", { files: "?" }, "shop");
  await db.put("edits", { ...MAIN, path: "c.sqlx", file: { text: "still here" } });
  await db.put("edits", { ...MAIN, path: "d.sqlx", file: 7 });
  await db.put("workspaces", { ...MAIN, branch: "broken", head: 7 });

  const { committed, edits } = (await storage.readWorkspace(MAIN))!;
  expect([...committed!, ...edits].map(([, file]) => file?.text)).toEqual(["SELECT 3", "typed", "still here"]);
  await expect(storage.readWorkspace({ ...MAIN, branch: "broken" })).rejects.toThrow("damaged");
});

test("a newer release can upgrade the database, and this one then says so and leaves it untouched", async () => {
  await storeVersion2();
  await storage.listRepositories();
  const newer = await openDB("sluice-git", 1000, { blocking: () => newer.close() });
  const contents = () => Promise.all([...newer.objectStoreNames].map((store) => newer.getAll(store)));
  const before = await contents();
  await expect(storage.listRepositories()).rejects.toThrow("A newer release of Sluice");
  await expect(storage.saveEdits(MAIN, new Map([["b.sqlx", null]]))).rejects.toThrow("A newer release of Sluice");
  await expect(storage.removeRepository("shop")).rejects.toThrow("A newer release of Sluice");
  expect(await contents()).toEqual(before);
});
