/** What a chart shows, as plain data: features build it, and this folder draws and exports it. */
import { formatInterval } from "@/shared/units";

export interface Point {
  x: number | string;
  y: number;
  low?: number | null;
  high?: number | null;
  /** A word written above it. */
  label?: string;
  /** Further lines for its tooltip. */
  notes?: string[];
  /** What a click on it does. */
  open?: () => void;
}

/** Indexes into the colours, markers and dashes. */
export interface Look {
  colour: number;
  marker: number;
  dash: number;
  hollow?: boolean;
}

export interface Series {
  name: string;
  look: Look;
  points: Point[];
  /** A line to read the measurements against, without markers: the `ideal` in grey, or a `fit` in its own colour. */
  guide?: "ideal" | "fit";
}

export interface Panel {
  title: string;
  series: Series[];
  /** The panel's own part of the axis's categories, if it has no use for the rest. */
  categories?: string[];
  /** Places on the x axis at which something happens. */
  marks?: { x: number; label: string; faint?: boolean }[];
}

export interface XAxis {
  title: string;
  log?: boolean;
  /** Given for an axis of names, in their order. Names have no in-between, so their points are not joined. */
  categories?: string[];
  format?: (value: number) => string;
}

export interface YAxis {
  title: string;
  /** The unit of the raw values, for the CSV. */
  unit?: string;
  log?: boolean;
  format: (value: number) => string;
  /** The value that parts a gain from a loss. It is always in view, with a line. */
  parity?: number;
}

export interface Plot {
  x: XAxis;
  y: YAxis;
  panels: Panel[];
}

export interface Bar {
  name: string;
  value: number;
  low: number | null;
  high: number | null;
  /** Written under its name. */
  note: string;
  /** Whether the other bars are measured against this one. */
  baseline?: boolean;
  /** Words for its tie, if it cannot be told from another. */
  tie?: string;
  /** What a click on it does. */
  open?: () => void;
}

export interface HeatMap {
  across: { title: string; values: string[] };
  down: { title: string; values: string[] };
  measure: YAxis;
  panels: { title: string; cells: (Point & { row: string })[] }[];
}

/** All that a figure shows, for exports that do not start from its drawing. */
export type FigureData =
  { kind: "plot"; plot: Plot } | { kind: "bars"; bars: Bar[]; measure: YAxis } | { kind: "heat-map"; map: HeatMap };

export const lookAt = (index: number): Look => ({ colour: index, marker: index, dash: 0 });

export const allSeries = (plot: Plot) => plot.panels.flatMap((panel) => panel.series);

export function xText(axis: XAxis, x: Point["x"]): string {
  return typeof x === "number" && axis.format ? axis.format(x) : String(x);
}

/** An interval as text, which is empty if there is none or it has no width. */
export function intervalText({ low, high }: Pick<Point, "low" | "high">, axis: YAxis): string {
  return (low !== high && formatInterval(low, high, axis.format)) || "";
}

/** The lines of a tooltip that follow a point's place. */
export function valueText(point: Point, axis: YAxis): string[] {
  const interval = intervalText(point, axis);
  return [`${axis.title}: ${axis.format(point.y)}${interval && ` (${interval})`}`, ...(point.notes ?? [])];
}

/** An interval as Recharts takes it: how far it reaches below and above the value. */
export function errorOf(value: number, { low, high }: Pick<Point, "low" | "high">) {
  return low == null || high == null || low === high ? undefined : [value - low, high - value];
}

/** The part of a plot from one x to another. */
export function between(plot: Plot, from: number, to: number): Plot {
  const inside = ({ x }: Point) => from <= Number(x) && Number(x) <= to;
  const cut = (series: Series): Series => {
    const [first, last] = series.guide ? [crossing(series.points, from), crossing(series.points, to)] : [[], []];
    return { ...series, points: [...first, ...series.points.filter(inside), ...last] };
  };
  return { ...plot, panels: plot.panels.map((panel) => ({ ...panel, series: panel.series.map(cut) })) };
}

/** Where a line passes `x` between two of its points, if it does. */
function crossing(points: Point[], x: number): Point[] {
  const next = points.findIndex((point) => Number(point.x) >= x);
  const [a, b] = [points[next - 1], points[next]];
  if (!a || !b || b.x === x) return [];
  return [{ x, y: a.y + ((b.y - a.y) * (x - Number(a.x))) / (Number(b.x) - Number(a.x)) }];
}
