import { useMemo, useState } from "react";
import { CartesianGrid, LineChart, ReferenceLine, Text, XAxis, YAxis } from "recharts";
import { formatInterval, withoutTrailingZeros } from "@/shared/units";
import { FAINT_INK, GRID, INK } from "./colours";
import { Marks, type Pointed } from "./Marks";
import { type Panel, type Plot, type Point, type Series, xText } from "./plot";
import type { Scale } from "./scales";

interface Props {
  plot: Plot;
  panel: Panel;
  x: Scale;
  y: Scale;
  width: number;
  height: number;
}

const TICK = { fill: FAINT_INK, fontSize: 13 };
const AXIS_TITLE = { fill: INK, fontSize: 14, textAnchor: "middle" } as const;
export const Y_AXIS_WIDTH = 84;
const LETTER_WIDTH = 7;

export function PlotPanel({ plot, panel, x, y, width, height }: Props) {
  const [pointed, setPointed] = useState<Pointed | null>(null);
  // Kept, so that moving the pointer redraws the tooltip alone.
  const chart = useMemo(() => {
    const { categories } = plot.x;
    const room = (width - Y_AXIS_WIDTH) / (categories?.length ?? 1);
    const longest = Math.max(0, ...(categories ?? []).map((name) => name.length * LETTER_WIDTH));
    const slanted = longest > room - 8;
    const labelsHeight = slanted ? Math.min(longest * 0.6, 130) + 14 : 24;
    const describe = (series: Series, point: Point) => [series.name, ...linesOf(plot, point)].join(", ");
    return (
      <LineChart
        width={width}
        height={height + labelsHeight}
        margin={{ top: 10, right: 16 }}
        accessibilityLayer={false}
      >
        <CartesianGrid stroke={GRID} vertical={false} />
        <XAxis
          dataKey="x"
          type="number"
          scale={x.type}
          domain={x.domain}
          ticks={x.ticks}
          allowDataOverflow
          padding={categories ? undefined : { left: 18, right: 18 }}
          interval={categories ? 0 : "preserveStartEnd"}
          tickFormatter={(value: number) => categories?.[value] ?? xText(plot.x, value)}
          tick={slanted ? { ...TICK, angle: -35, textAnchor: "end" } : TICK}
          tickMargin={5}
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
          tickFormatter={(value: number) =>
            value === 0 ? "0" : withoutTrailingZeros(plot.y.format(value)).replace(" ", "\u00a0")
          }
          tick={TICK}
          tickLine={false}
          axisLine={false}
          width={Y_AXIS_WIDTH}
        />
        <Text x={(width + Y_AXIS_WIDTH - 16) / 2} y={height + labelsHeight - 6} {...AXIS_TITLE}>
          {plot.x.title}
        </Text>
        <Text x={13} y={(height - 16) / 2} angle={-90} {...AXIS_TITLE}>
          {plot.y.title}
        </Text>
        {plot.y.parity !== undefined && <ReferenceLine y={plot.y.parity} stroke={FAINT_INK} strokeOpacity={0.6} />}
        <Marks series={panel.series} categories={categories} describe={describe} onPoint={setPointed} />
      </LineChart>
    );
  }, [plot, panel, x, y, width, height]);

  return (
    <div className="chart-panel">
      {chart}
      {pointed && (
        <div
          className="chart-tooltip"
          aria-hidden
          style={{
            top: pointed.top,
            ...(pointed.left > width / 2 ? { right: width - pointed.left + 14 } : { left: pointed.left + 14 }),
          }}
        >
          <b>{pointed.series.name}</b>
          {linesOf(plot, pointed.point).map((line) => (
            <div key={line}>{line}</div>
          ))}
        </div>
      )}
    </div>
  );
}

function linesOf({ x, y }: Plot, point: Point): string[] {
  const interval = formatInterval(point.low, point.high, y.format);
  return [
    `${x.title}: ${xText(x, point.x)}`,
    `${y.title}: ${y.format(point.y)}${interval ? ` (${interval})` : ""}`,
    ...(point.notes ?? []),
  ];
}
