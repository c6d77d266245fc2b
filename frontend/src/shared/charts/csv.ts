import { allSeries, type Plot, xText } from "./plot";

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

export const withUnit = ({ title, unit }: { title: string; unit?: string }) => (unit ? `${title} (${unit})` : title);

/** Exactly the points that are drawn, in raw units. */
export function plotTable(plot: Plot): Cell[][] {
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
