import { scaleLinear } from "d3-scale";
import { isPresent, unique } from "@/shared/collections";
import { allSeries, type Plot } from "./plot";

export interface Scale {
  type: "linear" | "log";
  domain: [number, number];
  ticks: number[];
}

const MOST_TICKS = 8;
const LOG_ABOVE_RATIO = 30;

/** Whether a linear scale would flatten the smaller of these values. */
export function spansWidely(values: unknown[]): boolean {
  const numbers = values.filter((value) => typeof value === "number");
  return Math.min(...numbers) > 0 && Math.max(...numbers) / Math.min(...numbers) > LOG_ABOVE_RATIO;
}

/** Ticks at the measured values. Categories stand at 0, 1, 2 and so on. */
export function xScale(plot: Plot): Scale {
  const { categories, log } = plot.x;
  if (categories)
    return { type: "linear", domain: [-0.5, categories.length - 0.5], ticks: categories.map((_, index) => index) };
  const measured = allSeries(plot).filter((series) => !series.guide);
  const ticks = unique(measured.flatMap((series) => series.points.map((point) => Number(point.x)))).sort(
    (a, b) => a - b,
  );
  const [low = 1, high = low] = [ticks[0], ticks.at(-1)];
  if (low === high) return { type: "linear", domain: [low - 1, low + 1], ticks };
  return { type: log && low > 0 ? "log" : "linear", domain: [low, high], ticks };
}

/** One scale for all panels, holding every interval. A linear one starts at zero, so that heights compare. */
export function yScale(plot: Plot): Scale {
  const values = allSeries(plot)
    .flatMap((series) => series.points.flatMap(({ y, low, high }) => [y, low, high]))
    .concat(plot.y.parity)
    .filter(isPresent);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (plot.y.log && low > 0 && values.length > 0) return logScale(low, high);
  const scale = scaleLinear([Math.min(low, 0), high > 0 ? high * 1.04 : low < 0 ? 0 : 1], [0, 1]).nice(5);
  return { type: "linear", domain: scale.domain() as [number, number], ticks: scale.ticks(5) };
}

function logScale(low: number, high: number): Scale {
  const [first, last] = [Math.floor(Math.log10(low)) - 1, Math.ceil(Math.log10(high)) + 1];
  const powers = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const around = (steps: number[]) => {
    const ticks = powers.flatMap((power) => steps.map((step) => Number(`${step}e${power}`)));
    return ticks.slice(
      ticks.findLastIndex((tick) => tick < low),
      ticks.findIndex((tick) => tick > high) + 1,
    );
  };
  const fine = around([1, 2, 5]);
  const ticks = fine.length <= MOST_TICKS ? fine : around([1]);
  return { type: "log", domain: [Math.min(...ticks), Math.max(...ticks)], ticks };
}
