import { type ReactNode, useCallback, useState } from "react";
import type { RunSummary } from "../../runner/api.ts";
import { isFrom } from "../runs/history.ts";
import { useWorkspace } from "../workspace/store.ts";
import { type MakeRequest, PlanDialog } from "./PlanDialog.tsx";

function describeCode({ origin }: RunSummary, isOwn: boolean): string {
  if (isOwn) return "It takes this workspace's code as it is now.";
  if (origin.workflow)
    return "It takes the release's code as it was then, writes to the release's tables, and starts no later stage.";
  if (!origin.folder) return `It takes the code of ${origin.label} as it was then.`;
  return "It came from a terminal, so it takes the code as it was then, and is not confined to this workspace's datasets.";
}

/** Retries a run that failed or was cancelled, or resumes one that was interrupted. */
export function RetryDialog({ run, close }: { run: RunSummary; close(started?: RunSummary): void }): ReactNode {
  const [isOwn] = useState(() => isFrom(useWorkspace.getState().workspace, run));
  const makeRequest = useCallback<MakeRequest>(
    (inputs, { id, allowed, decisions }) => {
      // What was allowed for the earlier run is asked for again.
      if (!inputs) return { id, retryOf: run.id, decisions, allowed };
      const { graph, files, suffix } = inputs;
      const fixtures = run.warehouse.kind === "local" ? inputs.fixtures : undefined;
      return { id, retryOf: run.id, decisions, graph, fixtures, files, confinement: { suffix, allowed } };
    },
    [run],
  );
  return (
    <PlanDialog
      verb={run.state === "INTERRUPTED" ? "Resume" : "Retry"}
      warehouse={run.warehouse}
      description={`Runs what was left undone, with its gates. ${describeCode(run, isOwn)}`}
      compiles={isOwn}
      fullRefresh={run.options.fullRefresh ?? false}
      makeRequest={makeRequest}
      close={close}
    />
  );
}
