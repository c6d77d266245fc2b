import type { Catalogue, Flag, Metric, Row } from "@/shared/api/types";
import { type Dimension, labelOf, lengthUnit, naming, PROCESSES, THREADS, WORKERS } from "@/shared/results/dimensions";
import { ownFlags } from "@/shared/results/flags";
import { metricsIn } from "@/shared/results/metrics";
import { DataTable } from "@/shared/ui/DataTable";
import { Estimate } from "@/shared/ui/Estimate";
import { formatPercent, formatRate, formatRatio, formatTime } from "@/shared/units";
import { metricColumn } from "./metricColumn";

const SAME_WORK = "the same work";

interface Props {
  rows: Row[];
  dimensions: Dimension[];
  catalogue: Catalogue | undefined;
  metrics: Metric[];
  open: (row: Row) => void;
}

/** Times and speedups, and under them the other metrics, which would make one table too wide. */
export function ResultsTable({ rows, dimensions, catalogue, metrics, open }: Props) {
  const differing = naming(dimensions, rows).filter((one) => one !== WORKERS);
  const named = differing.length > 0 ? differing : [PROCESSES, THREADS];
  const oneCore = rows.every((row) => row.ideal_speedup === 1);
  const measured = metricsIn(rows, metrics).filter((one) => one.summary !== "constant" && !(one.per_core && oneCore));
  // A length that counts operations would only repeat the operations a second.
  const hasThroughput = (row: Row) =>
    row.throughput_per_s !== null && (lengthUnit(row, catalogue) === "bytes" || row.operations_per_s === null);
  const withThroughput = rows.some(hasThroughput);
  const beside = withThroughput ? [] : measured.filter((one) => one.rate_of && !one.per_core);
  const below = measured.filter((one) => !beside.includes(one));
  const rowKey = (row: Row) => `${row.case} ${row.phase}`;
  return (
    <>
      <DataTable
        label="Results"
        rows={rows}
        rowKey={rowKey}
        columns={[
          {
            title: "Case",
            cell: (row) => (
              <div style={{ minWidth: "11rem" }}>
                <button type="button" className="link-button" onClick={() => open(row)}>
                  {labelOf(row, named) || row.algorithm}
                </button>
                <div className="aside">{[row.library, row.work, row.warning].filter(Boolean).join(" · ")}</div>
              </div>
            ),
          },
          {
            title: "Time",
            numeric: true,
            cell: (row) => (
              <div data-timing={row.median_ns ?? undefined}>
                <Estimate value={row.median_ns} low={row.median_low_ns} high={row.median_high_ns} format={formatTime} />
              </div>
            ),
          },
          withThroughput && {
            title: "Throughput",
            numeric: true,
            cell: (row) => (
              <Estimate
                value={hasThroughput(row) ? row.throughput_per_s : null}
                low={row.throughput_low_per_s}
                high={row.throughput_high_per_s}
                format={(rate) => formatRate(rate, lengthUnit(row, catalogue))}
              />
            ),
          },
          ...beside.map(metricColumn),
          {
            title: "Speedup",
            numeric: true,
            cell: (row) => (
              <Estimate value={row.speedup} low={row.speedup_low} high={row.speedup_high} format={formatRatio} />
            ),
          },
          { title: "Baseline", cell: (row) => <Baseline row={row} /> },
          !oneCore &&
            rows.some((row) => row.efficiency !== null) && {
              title: "Efficiency",
              numeric: true,
              cell: (row) => (
                <Estimate
                  value={row.efficiency}
                  low={row.efficiency_low}
                  high={row.efficiency_high}
                  format={formatPercent}
                />
              ),
            },
          { title: "Rounds", numeric: true, cell: (row) => row.rounds },
          { title: "Notes", cell: (row) => <Notes row={row} flags={ownFlags(row, rows)} /> },
        ]}
      />
      {below.length > 0 && (
        <DataTable
          label="Other metrics"
          rows={rows}
          rowKey={rowKey}
          columns={[{ title: "Case", cell: (row) => labelOf(row, named) || row.algorithm }, ...below.map(metricColumn)]}
        />
      )}
    </>
  );
}

function Baseline({ row: { baseline, compared, not_compared } }: { row: Row }) {
  const terms = not_compared ? `No ratio: ${not_compared}` : compared !== SAME_WORK && compared;
  return <span className="aside">{[baseline, terms].filter(Boolean).join(" · ")}</span>;
}

/**
 * A row's status and flags, in plain words that leave the eye to the numbers. Flags of all rows are above the table.
 */
function Notes({ row, flags }: { row: Row; flags: Flag[] }) {
  const slower = row.speedup_high !== null && row.speedup_high < 1;
  return (
    <div className="aside">
      {(row.error || slower) && (
        <b style={{ color: "var(--mantine-color-error)" }}>{row.error ? "failed" : "slower"} </b>
      )}
      {[row.verified && "checked", ...flags].filter(Boolean).join(", ")}
    </div>
  );
}
