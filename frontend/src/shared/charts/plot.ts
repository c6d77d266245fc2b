/** What a chart shows, as plain data: features build it, and this folder draws and exports it. */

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
  /** Its own part of the axis's categories, if it has no use for the rest. */
  categories?: string[];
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
