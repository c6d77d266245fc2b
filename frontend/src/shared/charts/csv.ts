import { allSeries, type Bar, type FigureData, type HeatMap, type Plot, xText, type YAxis } from "./plot";

export type Cell = string | number | null | undefined;

export function toCsv(rows: Cell[][]): string {
  return rows.map((row) => row.map(field).join(",") + "\r\n").join("");
}

function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
  const text = /^(['\s]*[=+\-@]|[\t\r])/.test(cell) ? `'${cell}` : cell;
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const withUnit = ({ title, unit }: { title: string; unit?: string }) => (unit ? `${title} (${unit})` : title);

/** Exactly the points that are drawn, in raw units. */
export function tableOf(data: FigureData): Cell[][] {
  if (data.kind === "plot") return plotTable(data.plot);
  return data.kind === "bars" ? barsTable(data.bars, data.measure) : heatMapTable(data.map);
}

function plotTable(plot: Plot): Cell[][] {
  const panelled = plot.panels.some((panel) => panel.title);
  const annotated = allSeries(plot).some((series) => series.points.some((point) => point.notes?.length));
  const rows = plot.panels.flatMap((panel) =>
    panel.series.flatMap((series) =>
      series.points.map(({ x, y, low, high, notes }) => {
        return [panel.title, series.name, plot.x.format ? xText(plot.x, x) : x, y, low, high, notes?.join("; ")];
      }),
    ),
  );
  const header = ["Panel", "Series", plot.x.title, withUnit(plot.y), "95% low", "95% high", "Notes"];
  return [header, ...rows].map((row) => row.slice(panelled ? 0 : 1, annotated ? undefined : -1));
}

function barsTable(bars: Bar[], measure: YAxis): Cell[][] {
  return [
    ["Name", withUnit(measure), "95% low", "95% high", "Notes"],
    ...bars.map(({ name, value, low, high, note }) => [name, value, low, high, note]),
  ];
}

function heatMapTable({ across, down, measure, panels }: HeatMap): Cell[][] {
  return [
    ["Panel", down.title, across.title, withUnit(measure), "95% low", "95% high"],
    ...panels.flatMap(({ title, cells }) => cells.map(({ row, x, y, low, high }) => [title, row, x, y, low, high])),
  ];
}
