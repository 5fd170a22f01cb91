import { load, YAMLException } from "js-yaml";
import type { ConfigProblem } from "../config/check-config.ts";
import type { Diagnostic } from "../diagnostic.ts";
import { diagnose, forPin, Refusal } from "../problem.ts";
import { locatorOf, type Locate } from "./locate-key.ts";
import type { SourceFile } from "./source-file.ts";

/** Aliases let a small YAML file stand for a huge value. */
const MOST_YAML_VALUES = 2_000_000;
const LAYOUT_HINT = " Check the indentation, and that a colon and a space follow each name.";

/** A parsed YAML or JSON file that can say where its keys are. */
export interface DataFile {
  readonly value: unknown;
  readonly locate: Locate;
}

function refuse(file: SourceFile, offset: number, code: string, message: string): never {
  throw new Refusal(diagnose(file, file.wordAt(offset), { code, message }));
}

export function parseYaml(file: SourceFile): DataFile {
  try {
    const loaded = load(file.text);
    let count = 0;
    const json = JSON.stringify(loaded ?? null, (_key, value: unknown) => {
      if (++count > MOST_YAML_VALUES) refuse(file, 0, "invalid-yaml", "This YAML expands to over 2 million values.");
      return value;
    });
    return { value: JSON.parse(json), locate: locatorOf(file) };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const [offset, reason] = error instanceof YAMLException ? [error.mark?.position, error.reason] : [0, String(error)];
    const advice =
      noBreakHint(file) || (/mapping|indent/.test(reason) && !reason.startsWith("duplicate") ? LAYOUT_HINT : "");
    return refuse(file, offset ?? 0, "invalid-yaml", `This is not valid YAML: ${reason}.${advice}`);
  }
}

/** Text pasted from a page or a chat often has these, and they look like spaces. */
function noBreakHint(file: SourceFile): string {
  const offset = file.text.indexOf("\u00a0");
  return offset < 0 ? "" : ` Line ${file.positionAt(offset).line} has a no-break space. Type a plain one.`;
}

export function parseJson(file: SourceFile): DataFile {
  try {
    const value: unknown = JSON.parse(file.text);
    return { value, locate: locatorOf(file) };
  } catch (error) {
    const [reason, offset = 0] = (error as Error).message.split(/ (?:in JSON )?at position (\d+)/);
    return refuse(file, Number(offset), "invalid-json", `This is not valid JSON: ${reason}.${noBreakHint(file)}`);
  }
}

export function diagnoseKey(file: SourceFile, data: DataFile, problem: ConfigProblem, pin?: string): Diagnostic {
  const fix = problem.rename ? { title: `Write "${problem.rename}"`, text: problem.rename } : undefined;
  return diagnose(file, data.locate(problem.keys), forPin(problem, pin), fix);
}
