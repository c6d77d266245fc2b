import { useMemo, useState } from "react";
import {
  CartesianGrid,
  ErrorBar,
  LabelList,
  Line,
  ReferenceLine,
  Scatter,
  ScatterChart,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { FAINT_INK, GRID, INK, RULE } from "./colours";
import { Lazy } from "./Lazy";
import { AXIS, Marker, strokeOf, tickText } from "./looks";
import { errorOf, intervalText, type Panel, type Plot, type Point, type Series, xText } from "./plot";
import { moved, type Scale, xScale } from "./scales";
import { Targets } from "./Targets";

interface Props {
  /** With this panel's own categories. */
  plot: Plot;
  panel: Panel;
  y: Scale;
  width: number;
  /** Of the area that holds the points. */
  height: number;
  /** The name of the series before which the others fade. */
  highlighted: string | undefined;
}

const LETTER_WIDTH = 7;
// In pixels: between the points of series that share an x, across all of them, and beyond the first and last x.
const DODGE = { step: 7, namesStep: 28, spread: 32, room: 24 };
// Of a category's width, the part over which its series stand side by side.
const CATEGORY_SPREAD = 0.6;
const TITLE = { fill: INK, fontSize: 14, textAnchor: "middle" } as const;

export function PlotPanel(props: Props) {
  const { plot, panel, y, width, height } = props;
  // Estimated, since a panel that is not drawn yet must keep its place.
  const left = 38 + LETTER_WIDTH * Math.max(...y.ticks.map((tick) => tickText(plot.y)(tick).length));
  const longest = LETTER_WIDTH * Math.max(0, ...(plot.x.categories ?? []).map((name) => name.length));
  const slanted = (longest + 8) * (plot.x.categories?.length ?? 0) > width - left;
  const bottom = slanted ? 46 + Math.min(0.6 * longest, 130) : 48;
  return (
    <div style={{ width }}>
      <div className="panel-title" style={{ paddingLeft: left }} data-words>
        {panel.title}
      </div>
      <Lazy name={panel.title || plot.y.title} height={height + bottom}>
        <Chart {...props} left={left} bottom={bottom} slanted={slanted} />
      </Lazy>
    </div>
  );
}

function Chart(props: Props & { left: number; bottom: number; slanted: boolean }) {
  const { plot, panel, y, width, height, highlighted, left, bottom, slanted } = props;
  const [pointed, setPointed] = useState<number>();
  const { x, lines, spots } = useMemo(() => placed(plot, panel, width - left), [plot, panel, width, left]);

  // Kept, so that moving the pointer redraws the tooltip alone.
  const drawing = useMemo(() => {
    const opacity = (name: string) => (highlighted === undefined || highlighted === name ? 1 : 0.15);
    return (
      <>
        <CartesianGrid vertical={false} stroke={GRID} syncWithTicks zIndex={0} />
        <XAxis
          {...AXIS}
          {...x}
          dataKey="x"
          height={bottom}
          interval={plot.x.categories ? 0 : "preserveStartEnd"}
          minTickGap={12}
          tickFormatter={(tick: number) => plot.x.categories?.[tick] ?? xText(plot.x, tick)}
          {...(slanted && { angle: -35, textAnchor: "end" })}
          label={{ ...TITLE, value: plot.x.title, position: "insideBottom", offset: 4 }}
        />
        <YAxis
          {...AXIS}
          {...y}
          dataKey="y"
          width={left}
          interval={0}
          axisLine={false}
          tickLine={false}
          tickFormatter={tickText(plot.y)}
          label={{ ...TITLE, value: plot.y.title, position: "insideLeft", angle: -90, offset: 10 }}
        />
        {plot.y.parity !== undefined && <ReferenceLine y={plot.y.parity} stroke={RULE} zIndex={0} />}
        <Scatter
          data={spots}
          isAnimationActive={false}
          shape={({ cx, cy, payload: { series } }) => (
            <g opacity={opacity(series.name)} pointerEvents="none">
              <Marker look={series.look} x={cx} y={cy} />
            </g>
          )}
        >
          {spots.some(({ label }) => label) && (
            <LabelList dataKey="label" position="top" fontSize={11} fill={FAINT_INK} />
          )}
        </Scatter>
        {lines.map(({ series, spots }) => {
          const paint = { ...strokeOf(series), opacity: opacity(series.name), isAnimationActive: false };
          const unjoined = plot.x.categories && { strokeWidth: 0 };
          return (
            <Line key={series.name} data={spots} dataKey="y" dot={false} activeDot={false} {...paint} {...unjoined}>
              {!series.guide && (
                <ErrorBar dataKey="error" width={3} {...paint} strokeWidth={1.25} strokeDasharray="none" />
              )}
            </Line>
          );
        })}
        <Targets targets={spots} onPoint={setPointed} />
      </>
    );
  }, [plot, x, y, lines, spots, highlighted, left, bottom, slanted]);

  const spot = pointed === undefined ? undefined : spots[pointed];
  return (
    <ScatterChart width={width} height={height + bottom} margin={{ top: 8, right: 8 }} accessibilityLayer={false}>
      {drawing}
      {spot && (
        <Tooltip
          active
          defaultIndex={pointed}
          cursor={false}
          offset={16}
          isAnimationActive={false}
          wrapperStyle={{ zIndex: 2 }}
          content={() => (
            <div className="chart-tooltip" aria-hidden>
              {spot.words.join("\n")}
            </div>
          )}
        />
      )}
    </ScatterChart>
  );
}

/** Series that share an x stand a little apart, so that no interval hides another. `length` is the axis's, in pixels. */
function placed(plot: Plot, panel: Panel, length: number) {
  const { categories } = plot.x;
  const x = xScale(plot, DODGE.room / length);
  const measured = panel.series.filter((series) => !series.guide);
  const pointsAt = Map.groupBy(
    measured.flatMap((series) => series.points),
    (point) => point.x,
  );
  const widest = categories
    ? CATEGORY_SPREAD / categories.length
    : Math.min(DODGE.spread / length, 0.6 / x.ticks.length);

  function placeOf(point: Point, series: Series): number {
    const fellows = pointsAt.get(point.x) ?? [];
    // Among names, a series keeps its place where another is missing.
    const [rank, count] = categories
      ? [measured.indexOf(series), measured.length]
      : [fellows.indexOf(point), fellows.length];
    const step = Math.min(widest / count, (categories ? DODGE.namesStep : DODGE.step) / length);
    const at = categories ? categories.indexOf(String(point.x)) : Number(point.x);
    return series.guide ? at : moved(at, (rank - (count - 1) / 2) * step, x);
  }

  const lines = panel.series.map((series) => ({
    series,
    spots: series.points.map((point) => ({
      ...point,
      x: placeOf(point, series),
      error: errorOf(point.y, point.low, point.high),
      series,
      words: series.guide ? [] : [series.name, ...wordsOf(plot, point)],
    })),
  }));
  return { x, lines, spots: lines.flatMap(({ series, spots }) => (series.guide ? [] : spots)) };
}

function wordsOf({ x, y }: Plot, point: Point): string[] {
  const interval = intervalText(point, y);
  return [
    `${x.title}: ${xText(x, point.x)}`,
    `${y.title}: ${y.format(point.y)}${interval && ` (${interval})`}`,
    ...(point.notes ?? []),
  ];
}
