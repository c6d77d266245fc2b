import {
  CartesianGrid,
  DefaultZIndexes,
  ErrorBar,
  LabelList,
  ReferenceLine,
  Scatter,
  ScatterChart,
  XAxis,
  YAxis,
} from "recharts";
import { FAINT_INK, GRID, INK, RULE } from "./colours";
import { Lazy } from "./Lazy";
import { AXIS, Marker, strokeOf, textWidth, tickText } from "./looks";
import { errorOf, intervalText, type Panel, type Plot, type Point, xText } from "./plot";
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

// In pixels: between points that share a number or a name, across all that share a number, and at the axis's ends.
const DODGE = { number: 7, name: 28, across: 20, room: 24 };
const TITLE = { fill: INK, fontSize: 14, textAnchor: "middle" } as const;

export function PlotPanel({ plot, panel, y, width, height, highlighted }: Props) {
  const { categories } = plot.x;
  const left = 38 + textWidth(y.ticks.map(tickText(plot.y)));
  const slanted = categories && (textWidth(categories) + 8) * categories.length > width - left;
  const bottom = slanted ? 46 + Math.min(0.6 * textWidth(categories), 130) : 44;
  const x = xScale(plot, DODGE.room / (width - left));
  const lines = dodged(plot, panel, x, width - left);
  const spots = lines.flatMap(({ series, spots }) => (series.guide ? [] : spots));
  const opacity = (name: string) => (highlighted === undefined || highlighted === name ? 1 : 0.15);

  return (
    <div style={{ width }}>
      <div className="panel-title" style={{ paddingLeft: left }} data-words>
        {panel.title}
      </div>
      <Lazy name={panel.title || plot.y.title} height={height + bottom}>
        <ScatterChart width={width} height={height + bottom} margin={{ top: 8, right: 8 }} accessibilityLayer={false}>
          <CartesianGrid vertical={false} stroke={GRID} syncWithTicks />
          <XAxis
            {...{ ...AXIS, ...x, ...(slanted && { angle: -35, textAnchor: "end" }) }}
            dataKey="x"
            height={bottom}
            interval={categories ? 0 : "preserveStartEnd"}
            tickFormatter={(tick: number) => categories?.[tick] ?? xText(plot.x, tick)}
            label={{ ...TITLE, value: plot.x.title, position: "insideBottom", offset: 4 }}
          />
          <YAxis
            {...{ ...AXIS, ...y, axisLine: false, tickLine: false }}
            dataKey="y"
            width={left}
            interval={0}
            tickFormatter={tickText(plot.y)}
            label={{ ...TITLE, value: plot.y.title, position: "insideLeft", angle: -90, offset: 10 }}
          />
          {plot.y.parity !== undefined && <ReferenceLine y={plot.y.parity} stroke={RULE} zIndex={0} />}
          {/* All markers are one series, and the first, since that is where the tooltip looks for its index. */}
          <Scatter
            data={spots}
            zIndex={DefaultZIndexes.activeDot}
            isAnimationActive={false}
            shape={({ cx, cy, payload: { series } }) => (
              <Marker look={series.look} cx={cx} cy={cy} opacity={opacity(series.name)} />
            )}
          >
            {spots.some(({ label }) => label) && (
              <LabelList dataKey="label" position="top" fontSize={11} fill={FAINT_INK} />
            )}
          </Scatter>
          {lines.map(({ series, spots }) => {
            const paint = { ...strokeOf(series), opacity: opacity(series.name), isAnimationActive: false };
            return (
              <Scatter
                key={series.name}
                data={spots}
                line={!categories && strokeOf(series)}
                shape={() => null}
                {...paint}
              >
                <ErrorBar dataKey="error" width={3} {...paint} strokeWidth={1.25} strokeDasharray="none" />
              </Scatter>
            );
          })}
          <Targets targets={spots} />
        </ScatterChart>
      </Lazy>
    </div>
  );
}

/** Points that share an x stand a little apart, so that no interval hides another. `length` is the axis's, in pixels. */
function dodged(plot: Plot, panel: Panel, scale: Scale, length: number) {
  const { categories } = plot.x;
  const measured = panel.series.flatMap((series) => (series.guide ? [] : series.points));
  const pointsAt = Map.groupBy(measured, (point) => point.x);
  const across = Math.min(categories ? Infinity : DODGE.across, (0.6 * length) / scale.ticks.length);

  function placeOf(point: Point): number {
    const fellows = pointsAt.get(point.x) ?? [];
    const step = Math.min(across / fellows.length, categories ? DODGE.name : DODGE.number);
    const aside = fellows.includes(point) ? (fellows.indexOf(point) - (fellows.length - 1) / 2) * step : 0;
    return moved(categories ? categories.indexOf(String(point.x)) : Number(point.x), aside / length, scale);
  }

  return panel.series.map((series) => ({
    series,
    spots: series.points.map((point) => {
      const words = [series.name, ...wordsOf(plot, point)];
      return { ...point, x: placeOf(point), error: errorOf(point.y, point), series, words };
    }),
  }));
}

function wordsOf({ x, y }: Plot, point: Point): string[] {
  const interval = intervalText(point, y);
  const value = `${y.format(point.y)}${interval && ` (${interval})`}`;
  return [`${x.title}: ${xText(x, point.x)}`, `${y.title}: ${value}`, ...(point.notes ?? [])];
}
