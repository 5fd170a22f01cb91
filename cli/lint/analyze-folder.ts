import { setFlagsFromString } from "node:v8";
import { compileFolder } from "../compile/compile-folder.ts";
import { overridesOf } from "../compile/overrides.ts";
import { printable } from "../printable.ts";
import type { AnalyzedFolder } from "./analyze-compiled.ts";
import type { AnalysisOptions } from "./command.ts";

export async function analyzeFolder(folder: string, options: AnalysisOptions): Promise<AnalyzedFolder> {
  // V8 would take syntax trees for long-lived, and spend a quarter of the analysis on copying dead ones.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // The analysis is over in a second or two, before inlining has repaid what it takes to optimize.
  setFlagsFromString("--no-turbo-inlining");
  const log = (text: string): void => console.error(printable(text));
  const compiling = compileFolder(folder, {
    overrides: overridesOf(options),
    timeoutMs: options.timeout,
    asActions: true,
    log,
  });
  // This thread is idle during the compile, so the analysis is loaded only now.
  const analyzing = import("./analyze-compiled.ts").then(({ analyzeCompiled }) =>
    analyzeCompiled(folder, compiling, options),
  );
  return (await Promise.all([compiling, analyzing]))[1];
}
