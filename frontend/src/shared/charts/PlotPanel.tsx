import { CartesianGrid, DefaultZIndexes, ErrorBar, LabelList, ReferenceLine, Scatter } from "recharts";
import { Axes, widthOf } from "./Axes";
import { FAINT_INK, GRID, RULE } from "./colours";
import { Marker, strokeOf } from "./looks";
import { errorOf, type Panel, type Plot, type Point, valueText, xText } from "./plot";
import { moved, namesScale, type Scale, withRoundTicks } from "./scales";
import { Targets } from "./Targets";

interface Props {
  plot: Plot;
  panel: Panel;
  x: Scale;
  y: Scale;
  width: number;
  height: number;
  /** The name of the series before which the others fade. */
  highlighted: string | undefined;
}

// In pixels: between points that share a number or a name, and across all that share a number.
const DODGE = { number: 7, name: 28, across: 20 };
const MARK_ROWS = 3;

export function PlotPanel({ plot, panel, highlighted, ...frame }: Props) {
  const names = panel.categories ?? plot.x.categories;
  const x = names ? namesScale(plot.x.title, names) : frame.x;
  const pointsAt = Map.groupBy(
    panel.series.flatMap((series) => (series.guide ? [] : series.points)),
    (point) => point.x,
  );
  const length = frame.width - widthOf(frame.y);
  const across = Math.min(names ? Infinity : DODGE.across, (0.6 * length) / x.ticks.length);
  // Markers that would merge into a band are dots, and their error bars have no caps.
  const [size, cap] = across < DODGE.number ? [{ size: 6 }, 0] : [{}, 3];

  /** A point's x, set a little apart from others that share it, so that no interval hides another. */
  function placeOf(point: Point): number {
    const fellows = pointsAt.get(point.x) ?? [];
    const step = Math.min(across / fellows.length, names ? DODGE.name : DODGE.number);
    const aside = fellows.includes(point) ? (fellows.indexOf(point) - (fellows.length - 1) / 2) * step : 0;
    return moved(names ? names.indexOf(String(point.x)) : Number(point.x), aside / length, x);
  }

  const lines = panel.series.map((series) => {
    const opacity = highlighted === undefined || highlighted === series.name ? 1 : 0.15;
    const spots = series.points.map((point) => {
      const words = [series.name, `${plot.x.title}: ${xText(plot.x, point.x)}`, ...valueText(point, plot.y)];
      return { ...point, x: placeOf(point), error: errorOf(point.y, point), look: series.look, opacity, words };
    });
    return { series, spots, paint: { ...strokeOf(series), opacity, isAnimationActive: false } };
  });
  const spots = lines.flatMap(({ series, spots }) => (series.guide ? [] : spots));

  return (
    <Axes {...frame} x={withRoundTicks(x)} title={panel.title}>
      <CartesianGrid vertical={false} stroke={GRID} syncWithTicks />
      {plot.y.parity !== undefined && <ReferenceLine y={plot.y.parity} stroke={RULE} zIndex={0} />}
      {panel.marks?.map(({ x, label, faint }, index) => (
        <ReferenceLine
          key={index}
          x={x}
          stroke={faint ? RULE : FAINT_INK}
          strokeDasharray={faint ? "2 3" : "6 3"}
          label={{
            value: label,
            position: faint ? "insideBottomRight" : "insideTopRight",
            // In steps, so that the labels of close marks do not overlap.
            dy: faint ? 0 : (index % MARK_ROWS) * 14,
            fontSize: 12,
            fill: FAINT_INK,
          }}
          zIndex={0}
        />
      ))}
      {/* All markers are one series, and the first, since that is where the tooltip looks for its index. */}
      <Scatter
        data={spots}
        zIndex={DefaultZIndexes.activeDot}
        isAnimationActive={false}
        shape={({ cx, cy, payload: { look, opacity } }) => <Marker {...{ look, cx, cy, opacity, ...size }} />}
      >
        {spots.some(({ label }) => label) && (
          <LabelList dataKey="label" position="top" fontSize={11} fill={FAINT_INK} />
        )}
      </Scatter>
      {lines.map(({ series, spots, paint }) => (
        <Scatter key={series.name} data={spots} line={!names && strokeOf(series)} shape={() => null} {...paint}>
          <ErrorBar dataKey="error" width={cap} {...paint} strokeWidth={1.25} strokeDasharray="none" />
        </Scatter>
      ))}
      <Targets targets={spots} />
    </Axes>
  );
}
