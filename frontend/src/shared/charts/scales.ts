/** The axes' ranges. Recharts would fit each panel by itself, and panels must share their scales to be compared. */
import { getNiceTickValues } from "recharts";
import { isPresent, unique } from "@/shared/collections";
import { withoutTrailingZeros } from "@/shared/units";
import { allSeries, type Plot, xText, type YAxis } from "./plot";

/** An axis's range and ticks, as the props of a Recharts axis. */
export interface Scale {
  name: string;
  scale: "linear" | "log";
  domain: [number, number];
  ticks: number[];
  tickFormatter: (tick: number) => string;
  /** 0 where no tick may be left out. */
  interval?: 0 | "preserveStartEnd";
}

const MOST_TICKS = 8;
const LOG_ABOVE_RATIO = 30;
// The room beyond the outermost values, as a share of their range.
const HEADROOM = 0.04;
// The ratio of a scale's ends below which its ticks, in three digits, would read alike.
const NARROWEST_LOG = 1.2;

/** Whether a linear scale would flatten the smaller of these values. */
export function spansWidely(values: unknown[]): boolean {
  const numbers = values.filter((value) => typeof value === "number");
  return Math.min(...numbers) > 0 && Math.max(...numbers) / Math.min(...numbers) > LOG_ABOVE_RATIO;
}

/** The value that stands a share of the axis's length further along. */
export function moved(value: number, share: number, { scale, domain: [low, high] }: Scale): number {
  return scale === "log" ? value * (high / low) ** share : value + (high - low) * share;
}

/** A scale with names at 0, 1, 2 and so on, which leaves places beside them for points to dodge to. */
export function namesScale(name: string, names: string[]): Scale {
  const [ticks, tickFormatter] = [[...names.keys()], (tick: number) => names[tick] ?? ""];
  return { name, scale: "linear", domain: [-0.5, names.length - 0.5], ticks, tickFormatter, interval: 0 };
}

/** A plot's x scale, with ticks at the measured values. */
export function xScale(plot: Plot): Scale {
  const points = allSeries(plot).flatMap((series) => (series.guide ? [] : series.points));
  const ticks = unique(points.flatMap(({ x }) => (typeof x === "number" ? x : []))).sort((a, b) => a - b);
  const [low = 1, high = low] = [ticks[0], ticks.at(-1)];
  return {
    name: plot.x.title,
    scale: plot.x.log && 0 < low && low < high ? "log" : "linear",
    domain: low < high ? [low, high] : [low - 1, low + 1],
    ticks,
    tickFormatter: (tick) => xText(plot.x, tick),
    interval: "preserveStartEnd",
  };
}

/** A crowded log scale with only its powers of two. Of all counts up to 128, Recharts would label 17, 23, 31, 42. */
export function withRoundTicks(x: Scale): Scale {
  const round = x.ticks.filter((tick) => Number.isInteger(Math.log2(tick)));
  return x.scale === "log" && x.ticks.length > 2 * MOST_TICKS && round.length > 3 ? { ...x, ticks: round } : x;
}

/** A scale that holds all the values. A linear one starts at zero, so that lengths compare. */
export function valueScale(
  given: (number | null | undefined)[],
  { title: name, format, log, parity }: YAxis,
  mostTicks = MOST_TICKS,
): Scale {
  const values = [...given, parity].filter(isPresent);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const tickFormatter = (tick: number) => (tick === 0 ? "0" : withoutTrailingZeros(format(tick)));
  if (log && low > 0 && values.length > 0) return { name, scale: "log", ...logRange(low, high), tickFormatter };
  const ends = [Math.min(low, 0), high > 0 || low < 0 ? Math.max(high, 0) : 1];
  const domain = ends.map((end) => end * (1 + 2 * HEADROOM)) as Scale["domain"];
  return { name, scale: "linear", domain, ticks: evenTicks(domain, mostTicks), tickFormatter };
}

export function yScale(plot: Plot): Scale {
  const values = allSeries(plot).flatMap((series) => series.points.flatMap(({ y, low, high }) => [y, low, high]));
  return valueScale(values, plot.y);
}

const within = (ticks: number[], [low, high]: Scale["domain"]) => ticks.filter((tick) => low <= tick && tick <= high);

const evenTicks = (domain: Scale["domain"], most = MOST_TICKS) =>
  within(getNiceTickValues(domain, most, true, "snap125"), domain);

/** A log range that ends just beyond the values. The next power of ten could leave half of it empty. */
function logRange(low: number, high: number) {
  const margin = Math.max((high / low) ** HEADROOM, Math.sqrt((NARROWEST_LOG * low) / high));
  const domain: Scale["domain"] = [low / margin, high * margin];
  const first = Math.floor(Math.log10(domain[0]));
  const powers = Array.from({ length: Math.log10(domain[1]) - first + 1 }, (_, index) => first + index);
  const ticksAt = (steps: number[]) => {
    const ticks = powers.flatMap((power) => steps.map((step) => Number(`${step}e${power}`)));
    return within(ticks, domain);
  };
  const fine = ticksAt([1, 2, 5]);
  return { domain, ticks: fine.length < 3 ? evenTicks(domain) : fine.length > MOST_TICKS ? ticksAt([1]) : fine };
}
