import { Alert, Anchor } from "@mantine/core";
import type { Row } from "@/shared/api/types";
import { groupsOf, isPresent, unique } from "@/shared/collections";
import { type Dimension, labelOf, PHASE, varying, WORKERS } from "@/shared/results/dimensions";
import { counted } from "@/shared/units";

const MOST_NAMED = 5;

interface Props {
  rows: Row[];
  dimensions: Dimension[];
  open: (row: Row) => void;
}

/** What must be read before the chart: warnings about what was measured, and the cases that failed. */
export function Cautions({ rows, dimensions, open }: Props) {
  const failed = groupsOf(
    rows.filter((row) => row.error),
    (row) => `${row.experiment_id} ${row.case}`,
  ).map(([, [row]]) => row);
  const naming = failed.length > 0 ? varying(dimensions, rows).filter((one) => one !== PHASE && one !== WORKERS) : [];
  return (
    <>
      {unique(rows.map((row) => row.warning).filter(isPresent)).map((warning) => (
        <Alert key={warning} color="yellow" title="Warning">
          {warning}
        </Alert>
      ))}
      {failed.length > 0 && (
        <Alert color="red" title={`${counted(failed.length, "case")} failed`}>
          <ul className="plain-list">
            {failed.slice(0, MOST_NAMED).map((row) => (
              <li key={`${row.experiment_id} ${row.case}`}>
                <b>{labelOf(row, naming) || row.algorithm}:</b> {row.error}{" "}
                <Anchor component="button" inherit c="inherit" underline="always" onClick={() => open(row)}>
                  Show its log
                </Anchor>
              </li>
            ))}
            {failed.length > MOST_NAMED && <li>{failed.length - MOST_NAMED} more are marked in the table.</li>}
          </ul>
        </Alert>
      )}
    </>
  );
}
