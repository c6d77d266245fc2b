import { Alert, Anchor } from "@mantine/core";
import type { Row } from "@/shared/api/types";
import { groupsOf, isPresent, unique } from "@/shared/collections";
import { labelOf, PHASE, varying, WORKERS } from "@/shared/results/dimensions";
import { FlagAdvice } from "@/shared/ui/Flags";
import { counted, formatCount } from "@/shared/units";
import type { View } from "./view";

const MOST_NAMED = 20;

/** What must be read before the numbers, in a line each: warnings, the cases that failed, and flags. */
export function Cautions({ view: { phaseRows: rows, dimensions }, open }: { view: View; open: (row: Row) => void }) {
  const failed = groupsOf(
    rows.filter((row) => row.error),
    (row) => `${row.experiment_id} ${row.case}`,
  ).map(([, [row]]) => row);
  const naming = failed.length > 0 ? varying(dimensions, rows).filter((one) => one !== PHASE && one !== WORKERS) : [];
  const [first, ...others] = failed.slice(0, MOST_NAMED).map((row) => (
    <div key={`${row.experiment_id} ${row.case}`}>
      <b>{labelOf(row, naming) || row.algorithm} failed:</b> {row.error}{" "}
      <Anchor component="button" inherit c="inherit" underline="always" onClick={() => open(row)}>
        Show its log
      </Anchor>
    </div>
  ));
  const flags = groupsOf(
    rows.flatMap((row) => row.flags),
    (flag) => flag,
  );
  return (
    <>
      {unique(rows.map((row) => row.warning).filter(isPresent)).map((warning) => (
        <Alert key={warning} color="yellow" py={6}>
          <b>Warning:</b> {warning}
        </Alert>
      ))}
      {first && (
        <Alert color="red" py={6}>
          {first}
          {others.length > 0 && (
            <details>
              <summary>{counted(failed.length - 1, "more case")} failed</summary>
              {others}
              {failed.length > MOST_NAMED && "The rest are marked in the table."}
            </details>
          )}
        </Alert>
      )}
      {flags.length > 0 && (
        <details>
          <summary className="flagged">
            Read with care:{" "}
            {flags
              .map(([flag, { length }]) =>
                length < rows.length ? `${flag} (${formatCount(length)} of ${formatCount(rows.length)})` : flag,
              )
              .join(", ")}
          </summary>
          <FlagAdvice flags={flags.map(([flag]) => flag)} />
        </details>
      )}
    </>
  );
}
