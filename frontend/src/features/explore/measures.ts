import type { Catalogue, Metric, Row } from "@/shared/api/types";
import type { YAxis } from "@/shared/charts/plot";
import { unique } from "@/shared/collections";
import { lengthUnit } from "@/shared/results/dimensions";
import { batchOf, type Estimated, formatOf, metricOf, metricsIn } from "@/shared/results/metrics";
import { formatFraction, formatPercent, formatRate, formatRatio, formatTime } from "@/shared/units";

export interface Measure {
  name: string;
  title: string;
  of: (row: Row) => Estimated;
  axis: Omit<YAxis, "title">;
  hasBaseline?: boolean;
  /** Words that must go wherever a row's value goes. */
  qualifier?: (row: Row) => string | null;
}

export const SPEEDUP: Measure = {
  name: "speedup",
  title: "Speedup",
  of: (row) => [row.speedup, row.speedup_low, row.speedup_high],
  axis: { format: formatRatio, parity: 1 },
  hasBaseline: true,
};

export const TIME: Measure = {
  name: "time",
  title: "Time",
  of: (row) => [row.median_ns, row.median_low_ns, row.median_high_ns],
  axis: { format: formatTime, unit: "ns" },
};

export const THROUGHPUT = "throughput";
export const OPERATIONS = "operations_per_s";
export const LATENCY = "latency_p50_ns";

/** The measure of throughput. Bytes and operations do not go on one axis, so where both occur it has only bytes. */
function throughputOf(rows: Row[], catalogue: Catalogue | undefined): Measure {
  const units = unique(rows.map((row) => lengthUnit(row, catalogue)));
  const bytesOnly = units.length > 1 && units.includes("bytes");
  const unit = bytesOnly ? "bytes" : units.length === 1 ? units[0] : undefined;
  return {
    name: THROUGHPUT,
    title: bytesOnly ? "Throughput in bytes" : "Throughput",
    of: (row) =>
      bytesOnly && lengthUnit(row, catalogue) !== unit
        ? [null, null, null]
        : [row.throughput_per_s, row.throughput_low_per_s, row.throughput_high_per_s],
    axis: { format: (rate) => formatRate(rate, unit), unit: `${unit ?? "items"} per second` },
  };
}

const measureOf = (metric: Metric): Measure => ({
  name: metric.name,
  title: metric.title,
  of: (row) => metricOf(row, metric),
  axis: { format: formatOf(metric), unit: metric.unit },
  qualifier: (row) => batchOf(row, metric),
});

/** What can be drawn of these rows. The metrics in `asked` are offered even if the rows lack them, as while they arrive. */
export function measuresOf(rows: Row[], metrics: Metric[], catalogue: Catalogue | undefined, asked: (string | null)[]) {
  const present = metricsIn(rows, metrics);
  const offered = metrics.filter((metric) => present.includes(metric) || asked.includes(metric.name));
  return [SPEEDUP, TIME, throughputOf(rows, catalogue), ...offered.map(measureOf), ...DIAGNOSTICS];
}

const DIAGNOSTICS: Measure[] = [
  {
    name: "efficiency",
    title: "Efficiency",
    of: (row) => [row.efficiency, row.efficiency_low, row.efficiency_high],
    axis: { format: formatPercent },
    hasBaseline: true,
  },
  {
    name: "cpu",
    title: "CPU utilisation",
    of: (row) => [row.cpu_utilization, row.cpu_utilization_low, row.cpu_utilization_high],
    axis: { format: formatPercent },
  },
  {
    name: "karp-flatt",
    title: "Karp-Flatt serial fraction",
    of: (row) => [row.karp_flatt, row.karp_flatt_low, row.karp_flatt_high],
    axis: { format: formatFraction },
  },
];
