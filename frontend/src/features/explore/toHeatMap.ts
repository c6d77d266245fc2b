import type { Row } from "@/shared/api/types";
import type { HeatMap } from "@/shared/charts/plot";
import { groupsOf, unique } from "@/shared/collections";
import { CURVE, KEY_BITS, labelOf, PROCESSES, THREADS, valuesOf, varying, WORKERS } from "@/shared/results/dimensions";
import { type Context, pointOf, yAxisOf } from "./toPlot";
import { follows } from "./lines";
import type { View } from "./view";

export function toHeatMap(view: View, context: Context): HeatMap {
  const bySize = view.chart === "size";
  const down = bySize ? view.size : PROCESSES;
  const rows = view.rows.filter((row) => down.of(row) !== null && view.measure.of(row)[0] !== null);
  const withRanks = rows.some((row) => row.processes > 1);
  // Two threads and two processes are both two workers, and each needs a column.
  const columnOf = ({ workers, processes, threads }: Row) =>
    bySize && withRanks ? `${workers} (${processes} × ${threads})` : String(threads);
  const inOrder = rows.toSorted((a, b) =>
    bySize ? a.workers - b.workers || a.processes - b.processes : a.threads - b.threads,
  );

  const shown = [down, PROCESSES, THREADS, WORKERS, down === KEY_BITS && follows(CURVE, KEY_BITS, rows) && CURVE];
  const rest = varying(view.dimensions, rows).filter((one) => !shown.includes(one));
  return {
    across: { title: bySize ? "Workers (processes × threads)" : THREADS.title, values: unique(inOrder.map(columnOf)) },
    down: { title: down.title, values: valuesOf(down, rows).map(String) },
    measure: yAxisOf(view),
    panels: groupsOf(rows, (row) => labelOf(row, rest)).map(([title, members]) => ({
      title,
      cells: members.flatMap((row) => {
        const point = pointOf(row, columnOf(row), view, context);
        return point ? [{ ...point, row: String(down.of(row)) }] : [];
      }),
    })),
  };
}
