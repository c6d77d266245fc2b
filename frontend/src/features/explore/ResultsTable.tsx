import type { Catalogue, Row } from "@/shared/api/types";
import { type Dimension, labelOf, lengthUnit, PROCESSES, THREADS, varying, WORKERS } from "@/shared/results/dimensions";
import { Badge } from "@/shared/ui/Badge";
import { DataTable } from "@/shared/ui/DataTable";
import { Estimate } from "@/shared/ui/Estimate";
import { FlagBadges } from "@/shared/ui/Flags";
import { formatPercent, formatRate, formatRatio, formatTime } from "@/shared/units";

interface Props {
  rows: Row[];
  dimensions: Dimension[];
  catalogue: Catalogue | undefined;
  open: (row: Row) => void;
}

export function ResultsTable({ rows, dimensions, catalogue, open }: Props) {
  const differing = varying(dimensions, rows).filter((one) => one !== WORKERS);
  const naming = differing.length > 0 ? differing : [PROCESSES, THREADS];
  return (
    <DataTable
      label="Results"
      rows={rows}
      rowKey={(row) => `${row.case} ${row.phase}`}
      columns={[
        {
          title: "Case",
          cell: (row) => (
            <div style={{ minWidth: "11rem" }}>
              <button type="button" className="link-button" onClick={() => open(row)}>
                {labelOf(row, naming) || row.algorithm}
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
        {
          title: "Throughput",
          numeric: true,
          cell: (row) => (
            <Estimate
              value={row.throughput_per_s}
              low={row.throughput_low_per_s}
              high={row.throughput_high_per_s}
              format={(rate) => formatRate(rate, lengthUnit(row, catalogue))}
            />
          ),
        },
        {
          title: "Speedup",
          numeric: true,
          cell: (row) => (
            <Estimate value={row.speedup} low={row.speedup_low} high={row.speedup_high} format={formatRatio} />
          ),
        },
        { title: "Baseline", cell: (row) => <span className="aside">{row.baseline}</span> },
        {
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
        { title: "Notes", cell: (row) => <Notes row={row} /> },
      ]}
    />
  );
}

function Notes({ row }: { row: Row }) {
  const slower = row.speedup_high !== null && row.speedup_high < 1;
  return (
    <FlagBadges flags={row.flags}>
      {row.error && <Badge color="red">failed</Badge>}
      {slower && <Badge color="red">slower</Badge>}
      {row.verified && <Badge color="teal">checked</Badge>}
    </FlagBadges>
  );
}
