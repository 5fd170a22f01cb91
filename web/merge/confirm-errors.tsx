import type { Merge } from "../../worker/git/api.ts";
import { currentAnalysis } from "../columns/analysis.ts";
import { baseName } from "../files/paths.ts";
import { problemsOf } from "../problems/all-problems.ts";
import { count } from "../ui/count.ts";
import { confirm } from "../ui/dialogs.tsx";
import { Message } from "../ui/Message.tsx";
import { toProjectPath } from "../workspace/project-folder.ts";
import { useWorkspace } from "../workspace/store.ts";

const NAMED_FILES = 3;

/** Asks whether to go on, if a file whose conflict was resolved has errors. Keeping both sides often breaks SQL. */
export async function confirmErrors({ conflicts }: Merge): Promise<boolean> {
  // An analysis that fails must not hold up the merge.
  await currentAnalysis().catch(() => undefined);
  const { projectFolder } = useWorkspace.getState();
  const paths = conflicts.flatMap(({ path, options, choice }) => [
    path,
    ...((choice && options[choice]?.keys()) ?? []),
  ]);
  const findings = [...new Set(paths)].flatMap((path) => {
    const projectPath = toProjectPath(projectFolder, path);
    if (projectPath === undefined) return [];
    const errors = problemsOf(projectPath).filter(({ severity }) => severity === "error");
    return errors.length > 0 ? `\`${baseName(path)}\` has ${count(errors.length, "error")}.` : [];
  });
  if (findings.length === 0) return true;
  const others = findings.splice(NAMED_FILES).length;
  if (others > 0) findings.push(`${count(others, "more file has", "more files have")} errors.`);
  return confirm({
    title: "The merge leaves errors",
    message: <Message text={`${findings.join(" ")} Finish anyway?`} />,
    confirmLabel: "Finish anyway",
    danger: true,
  });
}
