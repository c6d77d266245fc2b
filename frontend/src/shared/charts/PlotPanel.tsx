import { useMemo, useState } from "react";
import { LineChart, useYAxisScale, XAxis, YAxis } from "recharts";
import { formatInterval, withoutTrailingZeros } from "@/shared/units";
import { FAINT_INK, GRID, INK, RULE } from "./colours";
import { Marks, type Pointed } from "./Marks";
import { type Panel, type Plot, type Point, type Series, xText } from "./plot";
import { type Scale, ticksThatFit } from "./scales";

interface Props {
  plot: Plot;
  panel: Panel;
  x: Scale;
  y: Scale;
  width: number;
  height: number;
}

interface Tick {
  x: number | string;
  y: number | string;
  payload: { value: number };
}

const LEFT = 84;
const RIGHT = 16;
const PADDING = 18;
/** How far the plot's middle is right of the panel's, twice over. */
export const PLOT_OFFSET = LEFT - RIGHT;
const LETTER_WIDTH = 7;
const AXIS_TITLE = { fill: INK, fontSize: 14, textAnchor: "middle" } as const;

export function PlotPanel({ plot, panel, x, y, width, height }: Props) {
  const [pointed, setPointed] = useState<Pointed | null>(null);
  // Kept, so that moving the pointer redraws the tooltip alone.
  const chart = useMemo(
    () => <Chart {...{ plot, panel, x, y, width, height }} onPoint={setPointed} />,
    [plot, panel, x, y, width, height],
  );
  const side =
    pointed && (pointed.left > width / 2 ? { right: width - pointed.left + 14 } : { left: pointed.left + 14 });
  return (
    <div className="chart-panel">
      {chart}
      {pointed && (
        <div className="chart-tooltip" aria-hidden style={{ top: pointed.top, ...side }}>
          <b>{pointed.series.name}</b>
          {linesOf(plot, pointed.point).map((line) => (
            <div key={line}>{line}</div>
          ))}
        </div>
      )}
    </div>
  );
}

/** Labels are plain text with an estimated width: Recharts' own are measured, at the cost of a page layout each. */
function Chart({ plot, panel, x, y, width, height, onPoint }: Props & { onPoint: (pointed: Pointed | null) => void }) {
  const { categories } = plot.x;
  const plotWidth = width - LEFT - RIGHT;
  const xLabel = (value: number) => categories?.[value] ?? xText(plot.x, value);
  const widest = Math.max(...x.ticks.map((tick) => xLabel(tick).length * LETTER_WIDTH));
  const slanted = categories !== undefined && widest > plotWidth / categories.length - 8;
  const labelsHeight = slanted ? Math.min(widest * 0.6, 130) + 14 : 24;
  const describe = (series: Series, point: Point) => [series.name, ...linesOf(plot, point)].join(", ");

  function xTick({ x: left, y: top, payload }: Tick) {
    // A long label at either end moves inward, to stay whole.
    const half = slanted ? 0 : (xLabel(payload.value).length * LETTER_WIDTH) / 2;
    const place = `translate(${Math.min(Math.max(Number(left), half), width - half)} ${Number(top) + 12})`;
    return (
      <text
        transform={slanted ? `${place} rotate(-35)` : place}
        textAnchor={slanted ? "end" : "middle"}
        fill={FAINT_INK}
        fontSize={13}
      >
        {xLabel(payload.value)}
      </text>
    );
  }
  const yTick = ({ x: left, y: top, payload: { value } }: Tick) => (
    <text x={left} y={top} dy={4} textAnchor="end" fill={FAINT_INK} fontSize={13}>
      {value === 0 ? "0" : withoutTrailingZeros(plot.y.format(value))}
    </text>
  );

  return (
    <LineChart
      width={width}
      height={height + labelsHeight}
      margin={{ top: 10, right: RIGHT }}
      accessibilityLayer={false}
    >
      <XAxis
        dataKey="x"
        type="number"
        scale={x.type}
        domain={x.domain}
        ticks={categories ? x.ticks : ticksThatFit(x, (widest * 1.25 + 8) / (plotWidth - 2 * PADDING))}
        allowDataOverflow
        padding={categories ? undefined : { left: PADDING, right: PADDING }}
        interval={0}
        tick={xTick}
        stroke={FAINT_INK}
        height={labelsHeight + 26}
      />
      <YAxis
        type="number"
        scale={y.type}
        domain={y.domain}
        ticks={y.ticks}
        allowDataOverflow
        interval={0}
        tick={yTick}
        tickLine={false}
        axisLine={false}
        width={LEFT}
      />
      <text x={LEFT + plotWidth / 2} y={height + labelsHeight - 6} {...AXIS_TITLE}>
        {plot.x.title}
      </text>
      <text transform={`translate(13 ${(height - 16) / 2}) rotate(-90)`} {...AXIS_TITLE}>
        {plot.y.title}
      </text>
      <Rules values={y.ticks} colour={GRID} width={plotWidth} />
      {plot.y.parity !== undefined && <Rules values={[plot.y.parity]} colour={RULE} width={plotWidth} />}
      <Marks series={panel.series} categories={categories} describe={describe} onPoint={onPoint} />
    </LineChart>
  );
}

function Rules({ values, colour, width }: { values: number[]; colour: string; width: number }) {
  const toY = useYAxisScale();
  return toY && <path d={values.map((value) => `M${LEFT},${toY(value) ?? 0}h${width}`).join("")} stroke={colour} />;
}

function linesOf({ x, y }: Plot, point: Point): string[] {
  const interval = point.low !== point.high && formatInterval(point.low, point.high, y.format);
  return [
    `${x.title}: ${xText(x, point.x)}`,
    `${y.title}: ${y.format(point.y)}${interval ? ` (${interval})` : ""}`,
    ...(point.notes ?? []),
  ];
}
