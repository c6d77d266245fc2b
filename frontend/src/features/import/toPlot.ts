import type { Row } from "@/shared/api/types";
import { lookAt, type Plot, type Series } from "@/shared/charts/plot";
import { spansWidely } from "@/shared/charts/scales";
import { groupsOf, unique } from "@/shared/collections";
import { type Dimension, labelOf, PROCESSES, THREADS } from "@/shared/results/dimensions";
import { formatRatio, formatTime } from "@/shared/units";

const MOST_LINES = 8;
const MOST_POINTS = 24;

/** The speedups by workers if there are any, and otherwise the times. `count` is that of all lines, or of all points. */
export function toPlot(all: Row[], naming: Dimension[]): { plot: Plot; shown: number; count: number } {
  const rows = all.filter((row) => row.median_ns !== null);
  const compared = rows.filter((row) => row.speedup !== null);
  if (unique(compared.map((row) => row.workers)).length < 2) return times(rows, naming);

  // Where both vary, each count of processes has a line along its threads.
  const settings = naming.filter((one) => one !== THREADS && (one !== PROCESSES || naming.includes(THREADS)));
  const lines = groupsOf(compared, (row) => labelOf(row, settings));
  const series = lines.slice(0, MOST_LINES).map(([name, own], place): Series => ({
    name: name || "Measured",
    look: lookAt(place),
    points: own
      .toSorted((a, b) => a.workers - b.workers)
      .map((row) => ({
        x: row.workers,
        y: row.speedup ?? 0,
        low: row.speedup_low,
        high: row.speedup_high,
        notes: [`Against ${row.baseline}`],
      })),
  }));
  const plot = {
    x: { title: "Workers (processes × threads)", log: spansWidely(compared.map((row) => row.workers)) },
    y: { title: "Speedup", format: formatRatio, parity: 1 },
    panels: [{ title: "", series }],
  };
  return { plot, shown: series.length, count: lines.length };
}

function times(rows: Row[], naming: Dimension[]) {
  const points = rows.slice(0, MOST_POINTS).map((row) => ({
    x: labelOf(row, naming) || row.algorithm,
    y: row.median_ns ?? 0,
    low: row.median_low_ns,
    high: row.median_high_ns,
  }));
  const plot = {
    x: { title: "Case", categories: points.map(({ x }) => x) },
    y: { title: "Time", unit: "ns", format: formatTime, log: spansWidely(points.map(({ y }) => y)) },
    panels: [{ title: "", series: [{ name: "Measured", look: lookAt(0), points }] }],
  };
  return { plot, shown: points.length, count: rows.length };
}
