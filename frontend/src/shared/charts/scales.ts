/** The axes' ranges. Recharts would fit each panel by itself, and panels must share their scales to be compared. */
import { getNiceTickValues } from "recharts";
import { isPresent, unique } from "@/shared/collections";
import { allSeries, type Plot } from "./plot";

/** As the props of a Recharts axis. */
export interface Scale {
  scale: "linear" | "log";
  domain: [number, number];
  ticks: number[];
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

/** Ticks at the measured values, with `room` at both ends as a share of their range. Names stand at 0, 1, 2 and so on. */
export function xScale(plot: Plot, room = 0): Scale {
  const { categories, log } = plot.x;
  if (categories)
    return { scale: "linear", domain: [-0.5, categories.length - 0.5], ticks: categories.map((_, index) => index) };
  const measured = allSeries(plot).filter((series) => !series.guide);
  const ticks = unique(measured.flatMap((series) => series.points.map((point) => Number(point.x)))).sort(
    (a, b) => a - b,
  );
  const [low = 1, high = low] = [ticks[0], ticks.at(-1)];
  if (low === high) return { scale: "linear", domain: [low - 1, low + 1], ticks };
  const tight: Scale = { scale: log && low > 0 ? "log" : "linear", domain: [low, high], ticks };
  return { ...tight, domain: [moved(low, -room, tight), moved(high, room, tight)] };
}

/** Holds all the values. A linear scale starts at zero, so that lengths compare. */
export function valueScale(given: (number | null | undefined)[], log = false): Scale {
  const values = given.filter(isPresent);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (log && low > 0 && values.length > 0) return logScale(low, high);
  const domain: Scale["domain"] = [Math.min(low, 0), high > 0 || low < 0 ? Math.max(high, 0) : 1];
  const roomy = domain.map((end) => end * (1 + 2 * HEADROOM)) as Scale["domain"];
  return { scale: "linear", domain: roomy, ticks: evenTicks(roomy) };
}

export function yScale(plot: Plot): Scale {
  const values = allSeries(plot).flatMap((series) => series.points.flatMap(({ y, low, high }) => [y, low, high]));
  return valueScale([...values, plot.y.parity], plot.y.log);
}

const within = (ticks: number[], [low, high]: Scale["domain"]) => ticks.filter((tick) => low <= tick && tick <= high);

const evenTicks = (domain: Scale["domain"]) => within(getNiceTickValues(domain, MOST_TICKS, true, "snap125"), domain);

/** It ends just beyond the values, and not at the next power of ten, which can leave half of it empty. */
function logScale(low: number, high: number): Scale {
  const margin = Math.max((high / low) ** HEADROOM, Math.sqrt((NARROWEST_LOG * low) / high));
  const domain: Scale["domain"] = [low / margin, high * margin];
  const first = Math.floor(Math.log10(domain[0]));
  const powers = Array.from({ length: Math.log10(domain[1]) - first + 1 }, (_, index) => first + index);
  const ticksAt = (steps: number[]) =>
    within(
      powers.flatMap((power) => steps.map((step) => Number(`${step}e${power}`))),
      domain,
    );
  const fine = ticksAt([1, 2, 5]);
  return {
    scale: "log",
    domain,
    ticks: fine.length < 3 ? evenTicks(domain) : fine.length > MOST_TICKS ? ticksAt([1]) : fine,
  };
}
