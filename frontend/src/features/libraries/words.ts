/** How this page words the server's numbers. */
import type { Entry, ExperimentSummary, Flag, Ratio } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import { formatCount, formatInterval, formatRatio, formatTime } from "@/shared/units";

export const BENCHMARK_CODE = "benchmark code";

export const formatSize = (bytes: number) => `${formatCount(bytes)} B`;

/** An implementation under all the names of its code. */
export const namesOf = (implementation: string | null, sameCode: string[]) => [implementation, ...sameCode].join(" = ");

/** The end of a caption: where these timings were made, and their flags. */
export function originOf(timings: { flags: Flag[] }[], { machine }: ExperimentSummary): string {
  const flags = unique(timings.flatMap((timing) => timing.flags));
  return [machine && `Measured on ${machine.name}.`, flags.length > 0 && `Flags: ${flags.join(", ")}.`]
    .filter(Boolean)
    .join(" ");
}

/** A ratio in words, always with its interval, and with its value only if that shows a difference. */
function compared({ value, low, high, decided, baseline }: Ratio, how: string): string {
  const interval = formatInterval(low, high, formatRatio);
  if (!interval) return `too few rounds to tell from ${baseline}`;
  return `${decided ? `${formatRatio(value)} ${how}` : "cannot be told from"} ${baseline} (${interval})`;
}

/** A ratio of costs in words, without its baseline, which the page names once for all. */
export function costInWords({ value, low, high, decided }: Ratio): string {
  const interval = formatInterval(low, high, formatRatio);
  if (!interval) return "too few rounds to compare";
  return `${decided ? `${formatRatio(value)} as long` : "no clear difference"} (${interval})`;
}

/** A speedup in words. A loss is given as a time, since 200× as long is easier to read than 0.005× as fast. */
export function speedInWords(speed: Ratio): string {
  const { value, low, high, decided } = speed;
  if (value >= 1 || !decided) return compared(speed, "as fast as");
  return `takes ${compared({ ...speed, value: 1 / value, low: high && 1 / high, high: low && 1 / low }, "as long as")}`;
}

export function latencyOf({ latency_p50_ns, latency_p99_ns, latency_batch }: Entry["operations"][number]) {
  if (latency_p50_ns === null || latency_p99_ns === null) return null;
  const batch = latency_batch !== null && latency_batch > 1 ? ` for a batch of ${formatCount(latency_batch)}` : "";
  return `${formatTime(latency_p50_ns)}, p99 ${formatTime(latency_p99_ns)}${batch}`;
}
