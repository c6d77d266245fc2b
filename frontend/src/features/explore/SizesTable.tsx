import type { Metric, Row } from "@/shared/api/types";
import { groupsOf, unique } from "@/shared/collections";
import { type Dimension, isAlgorithm, isSize, labelOf, varying } from "@/shared/results/dimensions";
import { metricOf, metricsIn } from "@/shared/results/metrics";
import { DataTable } from "@/shared/ui/DataTable";
import { metricColumn } from "./metricColumn";

interface Props {
  rows: Row[];
  dimensions: Dimension[];
  metrics: Metric[];
}

/** The metrics that are constants, once for each algorithm and size. Other axes are named only if they matter. */
export function SizesTable({ rows, dimensions, metrics }: Props) {
  const constants = metricsIn(rows, metrics).filter(({ summary }) => summary === "constant");
  if (constants.length === 0) return null;
  const valuesIn = (row: Row) => constants.map((metric) => metricOf(row, metric)[0]);
  const described = rows.filter((row) => valuesIn(row).some((value) => value !== null));
  const linesBy = (named: Dimension[]) => groupsOf(described, (row) => labelOf(row, named));
  const ambiguous = (named: Dimension[]) =>
    linesBy(named).some(([, same]) => unique(same.map((row) => valuesIn(row).join())).length > 1);

  const optional = varying(dimensions, described).filter((one) => !isAlgorithm(one) && !isSize(one));
  let named = dimensions.filter((one) => isAlgorithm(one) || isSize(one) || optional.includes(one));
  for (const dimension of optional) {
    const fewer = named.filter((one) => one !== dimension);
    if (!ambiguous(fewer)) named = fewer;
  }
  return (
    <DataTable
      label="Security and sizes"
      rows={linesBy(named).map(([, [row]]) => row)}
      columns={[{ title: "Algorithm", cell: (row) => labelOf(row, named) }, ...constants.map(metricColumn)]}
    />
  );
}
