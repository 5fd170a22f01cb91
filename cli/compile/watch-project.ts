import { once } from "node:events";
import { relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import { isProjectSource } from "../../compiler/project-files.ts";
import { requireFolder } from "../require-folder.ts";

/** Editors and git write several files in a burst. */
const SETTLE_MS = 50;

/** Runs `work` now, and again after each change to the project's sources, never two at once. It doesn't return. */
export async function watchProject(folder: string, work: () => Promise<void>): Promise<never> {
  requireFolder(folder);
  const inProject = (path: string): string => relative(folder, path).replaceAll(sep, "/");
  const watcher = watch(folder, {
    ignoreInitial: true,
    followSymlinks: false,
    ignored: (path, stats) =>
      /(^|\/)(\.|node_modules\/.)/.test(inProject(path)) || (!!stats?.isFile() && !isProjectSource(inProject(path))),
  });
  let isStale = false;
  watcher.on("all", () => (isStale = true));
  await once(watcher, "ready");
  for (;;) {
    isStale = false;
    await work();
    if (!isStale) await once(watcher, "all");
    await sleep(SETTLE_MS);
  }
}
