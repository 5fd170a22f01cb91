import { Eye, TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Target } from "../../compiler/compiled-graph.ts";
import type { TableDetails, Warehouse } from "../../runner/api.ts";
import { FIRST_LIMIT } from "../results/limits.ts";
import { RowCount } from "../results/RowCount.tsx";
import { RowsView } from "../results/RowsView.tsx";
import { readRows } from "../results/show.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState, LoadingState } from "../ui/EmptyState.tsx";
import { Message } from "../ui/Message.tsx";
import { Spinner } from "../ui/Spinner.tsx";
import styles from "./DataPage.module.css";
import { useAnswer } from "../ui/use-answer.ts";

interface TableRowsProps {
  warehouse: Warehouse;
  target: Target;
  /** A new object reads the rows again. */
  table: TableDetails;
  /** For the start of the toolbar. */
  tabs: ReactNode;
}

export function TableRows({ warehouse, target, table, tabs }: TableRowsProps): ReactNode {
  const isQueried = table.type !== "TABLE" && table.type !== "SNAPSHOT";
  const isBilled = isQueried && warehouse.kind !== "local";
  // A new object reads again, and null reads nothing.
  const [wanted, setWanted] = useState(isBilled ? null : { limit: FIRST_LIMIT });
  const freeVersion = isBilled ? undefined : table;
  const {
    value,
    failure: error,
    isPending,
  } = useAnswer(
    useMemo(
      () => (wanted ? (signal: AbortSignal) => readRows(target, warehouse, wanted.limit, signal) : undefined),
      // oxlint-disable-next-line react/exhaustive-deps -- what is free to read follows each run
      [target, warehouse, wanted, freeVersion],
    ),
  );
  const read = (label: string) => <Button onClick={() => setWanted({ limit: FIRST_LIMIT })}>{label}</Button>;

  function content(): ReactNode {
    if (!wanted)
      return (
        <EmptyState icon={Eye} title="Its rows are not loaded" actions={read("Load the rows")}>
          {isBilled && "Only a query can read them, and BigQuery bills for that."}
        </EmptyState>
      );
    if (value) return <RowsView label="Rows" result={value} />;
    if (error === undefined) return <LoadingState>Reading rows</LoadingState>;
    return (
      <EmptyState icon={TriangleAlert} tone="error" title="The rows can't be read" actions={read("Try again")}>
        <Message text={error} />
      </EmptyState>
    );
  }

  return (
    <>
      <div className={styles.toolbar}>
        {tabs}
        <span className={styles.last}>{isPending && value && <Spinner size={12} />}</span>
        {isPending && isQueried && (
          <Button size="small" onClick={() => setWanted(null)}>
            Cancel
          </Button>
        )}
        {value && <RowCount name={target.name} result={value} onMore={(limit) => setWanted({ limit })} />}
      </div>
      {content()}
    </>
  );
}
