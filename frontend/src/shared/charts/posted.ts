/** A figure as the server takes it, to write it as PDF, pgfplots or a table. */
import { api, body } from "@/shared/api/client";
import type { components } from "@/shared/api/schema";
import type { Heading } from "./Figure";
import type { FigureData, Plot, YAxis } from "./plot";

export type PostedFigure = Required<components["schemas"]["Figure"]>;

export function postedFigure({ title, caption }: Heading, data: FigureData): PostedFigure {
  return { title, caption, chart: chartOf(data) };
}

export const pdfOf = (figure: PostedFigure) => body(api.POST("/api/v1/figures/pdf", { body: figure, parseAs: "blob" }));

function chartOf(data: FigureData): PostedFigure["chart"] {
  if (data.kind === "plot") return plotOf(data.plot);
  if (data.kind === "bars") {
    const bars = data.bars.map(({ name, value, low, high, note, baseline = false, tie }) => {
      const remark = baseline ? "baseline" : tie;
      return { name, value, low, high, note: [remark, note].filter(Boolean).join(", "), faint: baseline };
    });
    return { kind: "bars", measure: measureOf(data.measure), bars };
  }
  const { across, down, measure, panels } = data.map;
  return {
    kind: "heat-map",
    across: { title: across.title, values: across.values },
    down: { title: down.title, values: down.values },
    measure: measureOf(measure),
    panels: panels.map(({ title, cells }) => ({
      title,
      cells: cells.map(({ row, x, y, low, high }) => ({ row, column: String(x), value: y, low, high })),
    })),
  };
}

function plotOf({ x: axis, y: measure, panels }: Plot): PostedFigure["chart"] {
  return {
    kind: "plot",
    x: { title: axis.title, log: axis.log ?? false, categories: axis.categories },
    measure: measureOf(measure),
    panels: panels.map(({ title, categories, series, marks }) => ({
      title,
      categories,
      marks: marks?.map(({ x, label }) => ({ x, label })),
      series: series.map(({ name, look: { colour, marker, dash, hollow = false }, guide, points }) => ({
        name,
        look: { colour, marker, dash, hollow },
        guide,
        points: points.map(({ x, y, low, high, label = "" }) => {
          return { x, x_text: typeof x === "number" ? axis.format?.(x) : undefined, value: y, low, high, label };
        }),
      })),
    })),
  };
}

/**
 * An axis as the server's measure. Its unit is what the axis writes after a raw 1, such as "ns", "op/s", "×" or "%".
 */
function measureOf({ title, format, log = false, parity }: YAxis) {
  return { title, unit: format(1).replace(/^[\d.]+\s*/, ""), log, parity };
}
