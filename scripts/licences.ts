import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin, Rolldown } from "vite";

const PACKAGE = /^[^\0]*\/node_modules\/((?:@[^/]+\/)?[^/]+)/;

export function emitLicences(bundler: Rolldown.PluginContext, moduleIds: Iterable<string>): void {
  const packages = new Map(
    [...moduleIds].map((id) => PACKAGE.exec(id)).flatMap((found) => (found ? [[found[0], found[1]!]] : [])),
  );
  for (const [folder, name] of packages)
    for (const file of readdirSync(folder).filter((each) => /^(licen[cs]e|notice|thirdparty)/i.test(each)))
      bundler.emitFile({
        type: "asset",
        fileName: `licences/${name}/${file}`,
        source: readFileSync(join(folder, file)),
      });
}

/** Puts the licence files of each bundled package in `licences/`. Vite's `build.license` leaves out those of workers. */
export const licences = (): Plugin => ({
  name: "licences",
  generateBundle() {
    emitLicences(this, this.getModuleIds());
  },
});
