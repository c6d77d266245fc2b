import { useMemo, useState } from "react";
import { Surface } from "recharts";
import { formatInterval } from "@/shared/units";
import { Axes } from "./Axes";
import type { Frame } from "./frame";
import { Marks, type Pointed } from "./Marks";
import { type Panel, type Plot, type Point, type Series, xText } from "./plot";

interface Props {
  plot: Plot;
  panel: Panel;
  frame: Frame;
  yTicks: number[];
}

/**
 * Drawn with Recharts' shapes and not its chart components. Each of those keeps a store and renders several times,
 * which takes a large experiment's page past a second, and CPU time from a running one.
 */
export function PlotPanel({ plot, panel, frame, yTicks }: Props) {
  const [pointed, setPointed] = useState<Pointed | null>(null);
  // Kept, so that moving the pointer redraws the tooltip alone.
  const chart = useMemo(() => {
    const describe = (series: Series, point: Point) => [series.name, ...linesOf(plot, point)].join(", ");
    return (
      <Surface width={frame.width} height={frame.height}>
        <Axes plot={plot} frame={frame} yTicks={yTicks} />
        <Marks
          series={panel.series}
          categories={plot.x.categories}
          frame={frame}
          describe={describe}
          onPoint={setPointed}
        />
      </Surface>
    );
  }, [plot, panel, frame, yTicks]);

  return (
    <div className="chart-panel">
      {chart}
      {pointed && <Tooltip plot={plot} pointed={pointed} width={frame.width} />}
    </div>
  );
}

function Tooltip({
  plot,
  pointed: { series, point, left, top },
  width,
}: {
  plot: Plot;
  pointed: Pointed;
  width: number;
}) {
  const side = left > width / 2 ? { right: width - left + 14 } : { left: left + 14 };
  return (
    <div className="chart-tooltip" aria-hidden style={{ top, ...side }}>
      <b>{series.name}</b>
      {linesOf(plot, point).map((line) => (
        <div key={line}>{line}</div>
      ))}
    </div>
  );
}

function linesOf({ x, y }: Plot, point: Point): string[] {
  const interval = point.low !== point.high && formatInterval(point.low, point.high, y.format);
  return [
    `${x.title}: ${xText(x, point.x)}`,
    `${y.title}: ${y.format(point.y)}${interval ? ` (${interval})` : ""}`,
    ...(point.notes ?? []),
  ];
}
