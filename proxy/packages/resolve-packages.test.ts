import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../e2e/support/repositories.ts";
import { parseAllowedHost } from "../git/allowed-hosts.ts";
import { tempFolder } from "../testing/test-proxy.ts";
import { LockFile } from "./lock-file.ts";
import { resolvePackages } from "./resolve-packages.ts";
import { gitArchiveUrl, sourceOf } from "./source.ts";
import { integrityOf, packageArchive, startPackageHost, tarball } from "./testing/package-host.ts";
import { SizeBudget, unpack } from "./unpack.ts";

async function testHost() {
  const host = await startPackageHost();
  onTestFinished(() => host.close());
  return host;
}

/** A user whose registry is `registry`, with a token for it. `other` is a host that they haven't allowed. */
async function setUp() {
  const [registry, other, home] = [await testHost(), await testHost(), tempFolder()];
  writeFiles(home, { ".npmrc": `registry=${registry.origin}\n//${registry.host}/:_authToken=\${TOKEN}\n` });
  async function install(dependencies, { files = {}, allow = [], manifest = {}, variables = {}, ...options } = {}) {
    const all = { "package.json": { dependencies, ...manifest }, ...files };
    const bytesOf = (file) => Buffer.from(file.constructor === Object ? JSON.stringify(file) : file);
    const result = await resolvePackages({
      read: (path) => all[path] && bytesOf(all[path]),
      projectFolder: "",
      homeFolder: home,
      allowedHosts: allow.map(({ host }) => parseAllowedHost(host)),
      environment: { HOME: home, TOKEN: "secret", npm_config_prefix: home, ...variables },
      ...options,
    });
    const layout = result.packages.map(({ path, version }) => `${path.replaceAll("node_modules/", "")}@${version}`);
    return { ...result, layout };
  }
  return { registry, other, home, install };
}

const credentialsSeenBy = (host) => [...new Set(host.requests.map(({ headers }) => headers.authorization))];
const lockOf = (entries) => ({ "package-lock.json": { packages: entries } });

describe("resolution", () => {
  test("packages are shared where versions agree, and nested where they conflict", async () => {
    const { registry, install } = await setUp();
    registry.publish("a@1.0.0", { dependencies: { c: "^1", "@s/d": "*" }, devDependencies: { absent: "*" } });
    registry.publish("b@1.0.0", { dependencies: { c: "^2", "@s/d": "1", "@dataform/core": "3" } });
    registry.publish("c@1.0.0");
    registry.publish("c@1.5.0", { dependencies: { a: "1" }, optionalDependencies: { absent: "*" } });
    registry.publish("c@2.0.0", { peerDependencies: { b: "2", e: "1" } });
    registry.publish("@s/d@1.0.0");
    registry.publish("e@1.0.0");
    const { layout, warnings } = await install({
      a: "latest",
      b: "1",
      c: "2",
      old: "npm:c@1.0.0",
      "@dataform/core": "3",
    });
    expect(layout).toEqual(["a@1.0.0", "b@1.0.0", "c@2.0.0", "old@1.0.0", "@s/d@1.0.0", "a/c@1.5.0", "e@1.0.0"]);
    expect(warnings).toEqual([
      expect.stringContaining("Left out `absent`"),
      expect.stringContaining("`c` expects another"),
    ]);
    expect((await install({ a: "1" }, { manifest: { overrides: { c: "1.0.0" } } })).layout).toContain("c@1.0.0");
    await expect(install({ c: "^3" })).rejects.toThrow("no version that matches `^3`. Its latest is 2.0.0");
  });

  test("a bundled package is not fetched, and an endless conflict ends", async () => {
    const { registry, install } = await setUp();
    const inner = { "node_modules/inner/package.json": "{}" };
    registry.publish("whole@1.0.0", { dependencies: { inner: "1" }, bundleDependencies: ["inner"] }, inner);
    expect((await install({ whole: "1" })).packages[0].files.has("node_modules/inner/package.json")).toBe(true);
    for (const [id, dependencies] of Object.entries({
      "x@1": { y: "1" },
      "y@1": { x: "2" },
      "x@2": { y: "2" },
      "y@2": { x: "1" },
    }))
      registry.publish(`${id}.0.0`, { dependencies });
    await expect(install({ x: "1" })).rejects.toThrow("in a cycle");
  });

  test.each([1, 3])("a lock file of version %i fixes every version, until package.json moves on", async (format) => {
    const { registry, install } = await setUp();
    const [a, b] = [registry.publish("a@1.0.0", { dependencies: { b: "^1" } }), registry.publish("b@1.0.0")];
    const newerB = registry.publish("b@1.1.0");
    for (const id of ["b@1.2.0", "a@1.1.0", "a@2.0.0"]) registry.publish(id);
    const files =
      format === 1
        ? { "package-lock.json": { dependencies: { a: { ...a, dependencies: { b } }, b: newerB } } }
        : lockOf({ "node_modules/a": a, "node_modules/a/node_modules/b": b, "node_modules/b": newerB });
    expect((await install({ a: "^1", b: "^1" }, { files })).layout).toEqual(["a@1.0.0", "b@1.1.0", "a/b@1.0.0"]);
    expect(await install({ a: "^2" }, { files })).toMatchObject({
      layout: ["a@2.0.0"],
      warnings: [expect.stringContaining("no entry that fits `a`")],
    });
  });

  test("`file:` reaches folders and archives inside the repository, and only from the repository", async () => {
    const { registry, install } = await setUp();
    const files = {
      "project/package.json": { dependencies: { lib: "file:../lib" } },
      "lib/package.json": { dependencies: { packed: "file:packed.tgz" } },
      "lib/packed.tgz": packageArchive({ version: "2.0.0" }),
    };
    expect((await install({}, { files, projectFolder: "project" })).packages).toMatchObject([
      { path: "node_modules/lib", linkTo: "lib" },
      { path: "node_modules/packed", version: "2.0.0" },
    ]);
    for (const spec of ["file:../lib", "file:/lib", "file:a/../../lib", "~/lib", "file:.git"])
      await expect(install({ lib: spec })).rejects.toThrow("not inside the repository");
    registry.publish("nosy@1.0.0", { dependencies: { lib: "file:lib" } });
    await expect(install({ nosy: "1" }, { files })).rejects.toThrow("can't depend on a `file:` path");
    await expect(install({ "@a/..": "1" })).rejects.toThrow("not a valid name");
  });

  test("git addresses become archives, at the lock file's commit", () => {
    const urlOf = (spec) => gitArchiveUrl(sourceOf("a", spec, ""));
    expect(urlOf("github:acme/a#v1")).toBe("https://github.com/acme/a/archive/v1.tar.gz");
    expect(urlOf("git+https://github.com/acme/a.git")).toBe("https://github.com/acme/a/archive/HEAD.tar.gz");
    expect(urlOf("gitlab:acme/a#v1")).toBe("https://gitlab.com/acme/a/-/archive/v1/a.tar.gz");
    expect(() => urlOf("git+https://git.example.com/a.git")).toThrow("only for GitHub");
    expect(() => urlOf("acme/a#semver:^1")).toThrow("only a tag");

    const commit = "ab".repeat(20);
    const packages = {
      "": { dependencies: { a: "acme/a#v1" } },
      "node_modules/a": { resolved: `git+ssh://x#${commit}` },
    };
    const lock = new LockFile(Buffer.from(JSON.stringify({ packages })), "lock");
    const pins = ["acme/a#v1", "acme/a#v2"].map((spec) => lock.find("", "a", spec, sourceOf("a", spec, ""))?.commit);
    expect(pins).toEqual([commit, undefined]);
  });

  test("a byte-order mark is dropped, and a broken file says where", async () => {
    const { install } = await setUp();
    const withManifest = (text) => install({}, { files: { "package.json": text } });
    expect((await withManifest("\uFEFF{}\r\n")).layout).toEqual([]);
    await expect(withManifest('{\n"a": 1,\n}')).rejects.toThrow("`package.json` is not valid JSON, at line 3");
    await expect(withManifest('{"dependencies":{"a":1}}')).rejects.toThrow("at `dependencies.a`");
    await expect(install({}, { files: { ".npmrc": Buffer.from("a=b", "utf16le") } })).rejects.toThrow(
      "Save it as UTF-8",
    );
  });
});

describe("integrity and the cache", () => {
  test("an archive that differs from the lock file's or the registry's is refused", async () => {
    const { registry, install } = await setUp();
    const a = registry.publish("a@1.0.0");
    const wrong = { ...a, integrity: integrityOf("other") };
    await install({ a: "1" });
    for (const spec of ["1", a.resolved])
      await expect(install({ a: spec }, { files: lockOf({ "node_modules/a": wrong }) })).rejects.toThrow(
        "the lock file records",
      );
    registry.publish("b@1.0.0");
    registry.serve("/b/-/1.0.0.tgz", packageArchive({}));
    await expect(install({ b: "1" })).rejects.toThrow("the registry records");
  });

  test("what is pinned needs no network again, and the rest falls back to the cache when its host is down", async () => {
    const { registry, install } = await setUp();
    const files = lockOf({ "node_modules/a": registry.publish("a@1.0.0") });
    const dependencies = { a: "^1", b: registry.serve("/b.tar.gz", packageArchive({ version: "1.0.0" })) };
    await install(dependencies);
    registry.serve("/b.tar.gz", packageArchive({ version: "2.0.0" }));
    const before = registry.requests.length;
    await install(dependencies, { files });
    expect(registry.requests.slice(before).map(({ url }) => url)).toEqual(["/b.tar.gz"]);

    await registry.close();
    const offline = await install(dependencies);
    expect(offline.layout).toEqual(["a@1.0.0", "b@2.0.0"]);
    expect(offline.warnings).toContainEqual(expect.stringContaining("cached copy"));
    await expect(install({ c: "1" })).rejects.toThrow("Can't reach");
  });
});

describe("hosts and credentials", () => {
  test("each redirect is checked, and the token stays behind", async () => {
    const { registry, other, install } = await setUp();
    const a = registry.redirect("/a.tar.gz", other.serve("/a", packageArchive({ version: "1.0.0" })));
    await expect(install({ a })).rejects.toThrow(`--allow-host ${other.host}`);
    await expect(install({ a: `${other.origin}/a` })).rejects.toThrow("not an allowed host");
    expect(other.requests).toEqual([]);
    expect((await install({ a }, { allow: [other] })).layout).toEqual(["a@1.0.0"]);
    expect([credentialsSeenBy(registry), credentialsSeenBy(other)]).toEqual([["Bearer secret"], [undefined]]);
    await expect(install({ a: registry.redirect("/loop", "/loop") })).rejects.toThrow("more than 5 times");
  });

  test("a repository's .npmrc allows no host, reads no variable and attracts no token", async () => {
    const { other, home, install } = await setUp();
    other.publish("@s/a@1.0.0");
    const npmrc = `registry=${other.origin}\n@s:registry=${other.origin}\n//${other.host}/:_authToken=\${TOKEN}\n`;
    const files = { ".npmrc": npmrc };
    await expect(install({ "@s/a": "1" }, { files })).rejects.toThrow("not an allowed host");
    // As when npx is run in that repository.
    writeFiles(`${home}/clone`, files);
    const variables = { npm_config_local_prefix: `${home}/clone`, npm_config_registry: other.origin };
    await expect(install({ "@s/a": "1" }, { files, variables })).rejects.toThrow("not an allowed host");
    expect(other.requests).toEqual([]);

    const { warnings } = await install({ "@s/a": "1" }, { files, allow: [other] });
    expect(warnings).toEqual([expect.stringContaining("uses a variable, so it was ignored")]);
    expect(credentialsSeenBy(other)).toEqual([undefined]);
  });

  test("the user's scoped registry gets its own credential, and a token for HTTPS never goes over HTTP", async () => {
    const { other, install } = await setUp();
    const { resolved } = other.publish("@s/a@1.0.0");
    const token = { [`npm_config_//${other.host}/:_authToken`]: "scoped" };
    await install({ a: resolved }, { variables: token, allow: [other] });
    expect(credentialsSeenBy(other)).toEqual([undefined]);
    await install({ "@s/a": "1" }, { variables: { ...token, "npm_config_@s:registry": other.origin } });
    expect(credentialsSeenBy(other)).toEqual([undefined, "Bearer scoped"]);
  });

  test("a download that announces more than the limit is refused", async () => {
    const { registry, install } = await setUp();
    const a = registry.serve("/a.tgz", (response) =>
      response.writeHead(200, { "content-length": 201 * 2 ** 20 }).end("a"),
    );
    await expect(install({ a })).rejects.toThrow("over the limit of 200 MB");
  });

  test("over 2,000 packages are refused", async () => {
    const names = Array.from({ length: 2001 }, (_, n) => `p${n}`);
    const files = Object.fromEntries(names.map((name) => [`${name}/package.json`, { name }]));
    const { install } = await setUp();
    const dependencies = Object.fromEntries(names.map((name) => [name, `file:${name}`]));
    await expect(install(dependencies, { files })).rejects.toThrow("over 2000 packages");
  });

  test("cancelling drops the connection", async () => {
    const { registry, install } = await setUp();
    const cancel = new AbortController();
    let closed;
    const a = registry.serve("/slow.tgz", (response) => {
      closed = new Promise((resolve) => response.on("close", resolve));
      cancel.abort(new Error("Cancelled"));
    });
    await expect(install({ a }, { signal: cancel.signal })).rejects.toThrow("Cancelled");
    await closed;
  });
});

describe("archives", () => {
  const open = (archive, budget = new SizeBudget()) => unpack(archive, budget, new AbortController().signal);
  const link = (linkpath, type = "SymbolicLink") => tarball({ "p/lib/link": { type, linkpath } });

  test.each([
    ["a path upward", tarball({ "p/../../x": "" }), "outside its folder"],
    ["a Windows path upward", tarball({ "p/..\\x": "" }), "outside its folder"],
    ["an absolute path", tarball({ "/x": "" }), "outside its folder"],
    ["a link upward", link("../../x"), "a link out of its folder"],
    ["an absolute link", link("/x"), "a link out of its folder"],
    ["a hard link out", link("../x", "Link"), "a link out of its folder"],
    ["a huge file, by its header", tarball({ "p/x": { size: 201 * 2 ** 20 } }), "more than 200 MB"],
    ["a page", Buffer.from("<html>".repeat(200)), "not a `.tar.gz`"],
    ["a cut-off archive", tarball({ "p/x": "text" }).subarray(0, 40), "damaged"],
    ["an archive compressed twice", gzipSync(tarball({ "p/x": "" })), "not a `.tar.gz`"],
  ])("%s is refused", async (_name, archive, message) => {
    await expect(open(archive)).rejects.toThrow(message);
  });

  test("the top folder is dropped, and so are links inside", async () => {
    const files = await open(
      tarball({ "a-1.0/./lib/x.js": "x", "a-1.0/lib/y.js": { type: "SymbolicLink", linkpath: "../z" } }),
    );
    expect([...files]).toEqual([["lib/x.js", Buffer.from("x")]]);
  });

  test("archives share the limit", async () => {
    const budget = new SizeBudget();
    budget.spend(199 * 2 ** 20);
    const archive = tarball({ "p/x": "x".repeat(600_000) });
    await open(archive, budget);
    await expect(open(archive, budget)).rejects.toThrow("more than 200 MB");
  });
});
