/** A case's lines as a plot of the places in view. */
import type { Trend, TrendChart, TrendLine } from "@/shared/api/types";
import type { Heading } from "@/shared/charts/Figure";
import type { Plot, Point, Series } from "@/shared/charts/plot";
import { unique } from "@/shared/collections";
import { formatOf } from "@/shared/results/metrics";
import { formatDate, shortCommit } from "@/shared/units";

/** Indexes into a trend's places: the first in view, and the one after the last. */
export type Span = [from: number, to: number];

// More markers than this merge, and take seconds to draw.
const MOST_POINTS = 250;
const MOST_FAILURES = 20;

export const sizeOf = ({ ratio }: { ratio: number | null }) =>
  ratio === null ? "" : `${ratio > 1 ? "+" : "−"}${Math.abs(100 * (ratio - 1)).toFixed(1)}%`;

const machinesIn = ({ charts }: Trend) => unique(charts.flatMap(({ lines }) => lines.map((one) => one.machine)));

/** A line's name, with only as much as tells it from the chart's other lines. */
export function nameOf(line: TrendLine, all: TrendLine[]): string {
  const own = all.filter(({ machine }) => machine === line.machine);
  const differs = (of: (one: TrendLine) => unknown) => unique(own.map(of)).length > 1;
  const pairing = line.anchor ? `against ${shortCommit(line.anchor)}` : "not paired";
  const method = line.method === "together" ? "CPU time" : `by ${line.method}`;
  const parts = [line.machine_name, differs((one) => one.anchor) && pairing, differs((one) => one.method) && method];
  return parts.filter(Boolean).join(", ");
}

export function toPlot(
  trend: Trend,
  chart: TrendChart,
  [from, to]: Span,
  open: (line: TrendLine, index: number) => void,
): Heading & { plot: Plot } {
  const { places, measure, by } = trend;
  const inView = (place: number) => from <= place && place < to;
  const xOf = (place: number) => places[place]?.x ?? 0;
  const changes = trend.changes.filter((one) => one.case === chart.id && one.decision !== "dismissed");
  const stride = Math.ceil(Math.max(...chart.lines.map(({ place }) => place.filter(inView).length), 1) / MOST_POINTS);
  const kept = new Set(changes.flatMap((one) => [one.surely_before, one.place, one.surely_after]));

  function pointOf(line: TrendLine, index: number, place: number): Point {
    const { commit, subject, date } = places[place] ?? {};
    const version = line.versions.findLast((one) => one.place <= place)?.version;
    const notes = [commit && `${shortCommit(commit)} ${subject ?? ""}`, by === "commit" && date && formatDate(date)];
    return {
      x: xOf(place),
      y: line.value[index] ?? 0,
      low: line.low[index],
      high: line.high[index],
      notes: [...notes, line.versions.length > 1 && version].filter((note) => typeof note === "string"),
      open: () => open(line, index),
    };
  }

  const series = chart.lines.flatMap((line): Series[] => {
    const colour = machinesIn(trend).indexOf(line.machine);
    const variant = chart.lines.filter(({ machine }) => machine === line.machine).indexOf(line);
    const last = line.place.findLastIndex(inView);
    const drawn = (onBranch: boolean) =>
      line.place.flatMap((place, index) => {
        const isDrawn = inView(place) && ((last - index) % stride === 0 || kept.has(place));
        return isDrawn && places[place]?.on_branch === onBranch ? pointOf(line, index, place) : [];
      });
    const [name, look] = [nameOf(line, chart.lines), { colour, marker: colour + variant, dash: variant }];
    return [
      { name, look, points: drawn(true) },
      { name: `${name}, no longer on the branch`, look: { ...look, dash: 2, hollow: true }, points: drawn(false) },
    ].filter(({ points }) => points.length > 0);
  });

  const marks = [
    ...changes.map((one) => ({ place: one.place, label: sizeOf(one), faint: false })),
    ...chart.failures.slice(-MOST_FAILURES).map(({ place }) => ({ place, label: "broken", faint: true })),
  ].flatMap(({ place, ...mark }) => (inView(place) ? { ...mark, x: xOf(place) } : []));
  const names = new Map(
    places
      .toSorted((a, b) => Number(a.on_branch) - Number(b.on_branch))
      .map(({ x, commit, date }) => [x, by === "commit" && commit ? shortCommit(commit) : formatDate(date)]),
  );
  // From zero, a step of a few percent would not show.
  const log = series.every(({ points }) => points.every(({ y, low }) => (low ?? y) > 0));
  return {
    title: `${measure.title}: ${chart.label}`,
    caption: captionOf(chart.lines, stride),
    plot: {
      x: { title: by === "commit" ? "Commit" : "Experiment", format: (x) => names.get(x) ?? "" },
      y: { title: measure.title, unit: measure.unit, format: formatOf(measure), log },
      panels: [{ title: "", series, marks }],
    },
  };
}

function captionOf(lines: TrendLine[], stride: number): string {
  const anchors = unique(lines.flatMap(({ anchor }) => (anchor ? shortCommit(anchor) : [])));
  return [
    lines.some(({ low }) => low.some((one) => one !== null)) ? "Medians, with 95% intervals." : "Medians.",
    anchors.length > 0 && `Paired with the anchor ${anchors.join(" or ")}, and scaled by its usual value.`,
    lines.some(({ anchor }) => !anchor) && "Points that are not paired also show the machine’s drift.",
    stride > 1 && `One point in ${stride} is drawn.`,
    lines.every(({ verified }) => verified) ? "Outputs were checked." : "Includes unverified timings.",
  ]
    .filter(Boolean)
    .join(" ");
}
