import type { Row } from "@/shared/api/types";
import type { YAxis } from "@/shared/charts/plot";
import { formatFraction, formatPercent, formatRate, formatRatio, formatTime } from "@/shared/units";

export interface Measure {
  name: string;
  title: string;
  /** The value, and the ends of its interval. */
  of: (row: Row) => [number | null, number | null, number | null];
  axis: (lengthUnit: string | undefined) => Omit<YAxis, "title">;
  hasBaseline?: boolean;
}

export const SPEEDUP: Measure = {
  name: "speedup",
  title: "Speedup",
  of: (row) => [row.speedup, row.speedup_low, row.speedup_high],
  axis: () => ({ format: formatRatio, parity: 1 }),
  hasBaseline: true,
};

export const TIME: Measure = {
  name: "time",
  title: "Time",
  of: (row) => [row.median_ns, row.median_low_ns, row.median_high_ns],
  axis: () => ({ format: formatTime, unit: "ns" }),
};

export const THROUGHPUT: Measure = {
  name: "throughput",
  title: "Throughput",
  of: (row) => [row.throughput_per_s, row.throughput_low_per_s, row.throughput_high_per_s],
  axis: (unit) => ({ format: (rate) => formatRate(rate, unit), unit: `${unit ?? "items"} per second` }),
};

export const MEASURES: Measure[] = [
  SPEEDUP,
  TIME,
  THROUGHPUT,
  {
    name: "efficiency",
    title: "Efficiency",
    of: (row) => [row.efficiency, row.efficiency_low, row.efficiency_high],
    axis: () => ({ format: formatPercent }),
    hasBaseline: true,
  },
  {
    name: "cpu",
    title: "CPU utilisation",
    of: (row) => [row.cpu_utilization, row.cpu_utilization_low, row.cpu_utilization_high],
    axis: () => ({ format: formatPercent }),
  },
  {
    name: "karp-flatt",
    title: "Karp-Flatt serial fraction",
    of: (row) => [row.karp_flatt, row.karp_flatt_low, row.karp_flatt_high],
    axis: () => ({ format: formatFraction }),
  },
];
