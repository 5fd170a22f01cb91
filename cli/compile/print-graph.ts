import { SLUICE_LISTS, type CompiledAction, type CompiledGraph, type Target } from "../../compiler/compiled-graph.ts";
import type { Diagnostic } from "../../compiler/diagnostic.ts";
import { printable } from "../printable.ts";

const LISTS = [
  ["tables", "dataset"],
  ["assertions", "assertion"],
  ["operations", "operation"],
  ["propertyGraphs", "property graph"],
  ["seeds", "seed"],
  ["snapshots", "snapshot"],
  ["pythonNodes", "Python node"],
] as const;

const shortName = ({ schema = "", name }: Target): string => `${schema}.${name}`;
const labelOf = ({ target, type }: CompiledAction): string => shortName(target!) + (type ? ` [${type}]` : "");

/** In the official CLI's words, which scripts may look for. */
export function summaryOf(graph: CompiledGraph, quiet: boolean): string {
  const groups = LISTS.map(([list, noun]) => ({ noun, actions: graph[list] ?? [] }));
  const total = groups.reduce((sum, { actions }) => sum + actions.length, 0);
  const lines = groups.flatMap(({ noun, actions }) => {
    if (actions.length === 0) return [];
    if (quiet) return `${actions.length} ${noun}(s).`;
    const names = actions.map((action) => `  ${labelOf(action)}${action.disabled ? " [disabled]" : ""}`);
    return [`${actions.length} ${noun}(s):`, ...names];
  });
  return printable([`Compiled ${total} action(s).`, ...lines].join("\n"));
}

export function dotOf(graph: CompiledGraph): string {
  const quoted = (text: string): string => `"${printable(text).replace(/["\\]/g, "\\$&")}"`;
  const idOf = (target: Target): string => quoted(shortName(target));
  const actions = (["tables", "assertions", "operations", ...SLUICE_LISTS] as const).flatMap(
    (list) => graph[list] ?? [],
  );
  const nodes = actions.map((action) => `${idOf(action.target!)} [label=${quoted(labelOf(action))}];`);
  const edges = actions.flatMap(({ target, dependencyTargets = [] }) =>
    dependencyTargets.map((dependency) => `${idOf(dependency)} -> ${idOf(target!)};`),
  );
  return ["digraph {", ...nodes, ...edges, "}"].join("\n");
}

/** One line in the form that editors and terminals turn into a link. */
export function describeDiagnostic({ path, range: { start }, severity, message }: Diagnostic): string {
  return printable(`${path}:${start.line}:${start.column}: ${severity}: ${message}`);
}
