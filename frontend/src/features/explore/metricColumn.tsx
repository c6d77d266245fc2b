import type { Metric, Row } from "@/shared/api/types";
import { batchOf, formatOf, metricOf } from "@/shared/results/metrics";
import type { Column } from "@/shared/ui/DataTable";
import { Estimate } from "@/shared/ui/Estimate";

export function metricColumn(metric: Metric): Column<Row> {
  return {
    title: <span title={metric.help}>{metric.title}</span>,
    numeric: true,
    cell: (row) => {
      const [value, low, high] = metricOf(row, metric);
      return (
        <>
          <Estimate value={value} low={low} high={high} format={formatOf(metric)} />
          <div className="aside">{batchOf(row, metric)}</div>
        </>
      );
    },
  };
}
