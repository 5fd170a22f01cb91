import { build, type Plugin, type Rolldown } from "vite";
import { emitLicences } from "./licences.ts";

const SUFFIX = "?bundle-as-text";

/** Makes `import source from "./entry.ts?bundle-as-text"` the entry's whole bundle as a string, for QuickJS to run. */
export function bundleAsText(): Plugin {
  return {
    name: "bundle-as-text",
    enforce: "pre",
    async load(id) {
      if (!id.endsWith(SUFFIX)) return undefined;
      const [bundle] = (await build({
        configFile: false,
        logLevel: "warn",
        publicDir: false,
        build: {
          write: false,
          minify: false,
          target: "es2022",
          lib: { entry: id.slice(0, -SUFFIX.length), formats: ["iife"], name: "entry" },
        },
      })) as [Rolldown.RolldownOutput];
      const [chunk] = bundle.output;
      for (const file of chunk.moduleIds) if (!file.startsWith("\0")) this.addWatchFile(file);
      if (this.environment.mode === "build") emitLicences(this, chunk.moduleIds);
      // The wrapper keeps `entry` out of the sandbox's globals, and makes it the script's value.
      return `export default ${JSON.stringify(`(function () {${chunk.code}\nreturn entry; })()`)};`;
    },
  };
}
