import type { PublishedFigure } from "@/shared/api/types";
import type { Plot, Point, Series, YAxis } from "@/shared/charts/plot";
import { spansWidely } from "@/shared/charts/scales";
import { groupsOf, type NonEmpty, unique } from "@/shared/collections";
import { capitalised, formatPercent, formatRatio, formatTime } from "@/shared/units";

export const METRICS: Record<PublishedFigure["metric"], YAxis> = {
  speedup: { title: "Speedup", format: formatRatio, parity: 1 },
  efficiency: { title: "Efficiency", format: formatPercent },
  time: { title: "Time", format: formatTime, unit: "ns" },
};

export const oursOf = (figure: PublishedFigure, bySlowestThread: boolean) =>
  bySlowestThread ? figure.ours_by_slowest_thread : figure.ours;

/** Figures of one metric. Each series has one colour and marker: filled for ours, hollow for the paper's. */
export function toPlot(figures: NonEmpty<PublishedFigure>, xTitle: string, bySlowestThread: boolean): Plot {
  const names = unique(figures.map((figure) => figure.series));
  const xs = unique(figures.map((figure) => figure.x));
  const numeric = xs.length > 1 && xs.every((x) => /^\d+$/.test(x));
  const place = (figure: PublishedFigure) => (numeric ? Number(figure.x) : figure.x);
  const ordered = numeric ? figures.toSorted((a, b) => Number(a.x) - Number(b.x)) : figures;
  const phases = unique(figures.map((figure) => figure.phase));

  function pair(name: string, members: PublishedFigure[]): Series[] {
    const index = names.indexOf(name);
    const named = (source: string) => (name ? `${name}: ${source}` : capitalised(source));
    const published = members.map((figure): Point => ({
      x: place(figure),
      y: figure.published,
      label: figure.misprinted ? "misprint" : undefined,
      notes: figure.note ? [`${figure.misprinted ? "Misprinted: " : ""}${figure.note}`] : [],
    }));
    const ours = members.flatMap((figure): Point[] => {
      const found = oursOf(figure, bySlowestThread);
      const notes = figure.flags.length > 0 ? [`Flags: ${figure.flags.join(", ")}`] : [];
      return found ? [{ x: place(figure), y: found.value, low: found.low, high: found.high, notes }] : [];
    });
    return [
      { name: named("published"), look: { colour: index, marker: index, dash: 1, hollow: true }, points: published },
      { name: named("ours"), look: { colour: index, marker: index, dash: 0 }, points: ours },
    ].filter((series) => series.points.length > 0);
  }

  const panels = phases.map((phase) => ({
    title: phases.length > 1 ? capitalised(phase) : "",
    series: groupsOf(
      ordered.filter((figure) => figure.phase === phase),
      (figure) => figure.series,
    ).flatMap(([name, members]) => pair(name, members)),
  }));
  const heights = panels.flatMap((panel) => panel.series.flatMap((series) => series.points.map((point) => point.y)));
  return {
    x: { title: xTitle, categories: numeric ? undefined : xs, log: numeric && spansWidely(xs.map(Number)) },
    y: { ...METRICS[figures[0].metric], log: spansWidely(heights) },
    panels,
  };
}
