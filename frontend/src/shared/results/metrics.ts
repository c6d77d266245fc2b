/** Reads and words the metrics that the server describes, whichever they are. */
import type { Metric, Row } from "@/shared/api/types";
import { formatBytes, formatCount, formatNumber, formatOperationRate, formatTime } from "@/shared/units";

/** A value, and the ends of its interval. */
export type Estimated = [number | null, number | null, number | null];

export function numberIn(record: object, name: string | null | undefined): number | null {
  const value: unknown = name ? Reflect.get(record, name) : null;
  return typeof value === "number" ? value : null;
}

export function metricOf(row: Row, { columns: [value, low, high] }: Metric): Estimated {
  return [numberIn(row, value), numberIn(row, low), numberIn(row, high)];
}

/** The metrics that some row has, without the diagnostic ones. */
export const metricsIn = (rows: Row[], metrics: Metric[]) =>
  metrics.filter((metric) => !metric.diagnostic && rows.some((row) => metricOf(row, metric)[0] !== null));

export function formatOf({ unit, summary }: Pick<Metric, "unit"> & Partial<Metric>): (value: number) => string {
  if (unit === "ns") return formatTime;
  if (unit === "operations/s") return formatOperationRate;
  if (unit === "operations" || unit === "count") return formatCount;
  if (unit === "instructions") return (value) => formatCount(Math.round(value));
  if (unit === "number") return formatNumber;
  if (summary === "constant") return (value) => `${formatCount(value)} ${unit}`;
  if (unit === "bytes") return formatBytes;
  return (value) => (unit === "ratio" ? value.toFixed(2) : `${value.toFixed(2)} ${unit}`);
}

/** What must stand beside a row's or a sample's value if it covers a whole batch of operations. */
export function batchOf(record: object, metric: Metric): string | null {
  const size = numberIn(record, metric.batch);
  return size !== null && size > 1 ? `batch of ${formatCount(size)}` : null;
}
