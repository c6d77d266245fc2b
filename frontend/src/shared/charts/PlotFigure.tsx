import { useState } from "react";
import { Brush, DefaultLegendContent, ScatterChart } from "recharts";
import { groupsOf } from "@/shared/collections";
import { FAINT_INK, INK, PAPER } from "./colours";
import { Figure, type Heading } from "./Figure";
import { Lazy } from "./Lazy";
import { Marker, strokeOf, textWidth } from "./looks";
import { allSeries, between, type Plot } from "./plot";
import { PlotPanel } from "./PlotPanel";
import { type Scale, xScale, yScale } from "./scales";
import { useWidth } from "./useWidth";

const NARROWEST_PANEL = 340;
const FEWEST_TO_ZOOM = 12;
const ZOOM_HEIGHT = 22;

/** Panels side by side on shared scales, with one legend and, where x has many values, one slider to zoom by. */
export function PlotFigure({ plot: whole, height = 340, ...heading }: Heading & { plot: Plot; height?: number }) {
  const [ref, width] = useWidth();
  const [highlighted, setHighlighted] = useState<string>();
  const all = xScale(whole);
  // A zoom holds for the values of x that it was made on.
  const key = all.ticks.join();
  const [zoom, setZoom] = useState<{ key: string; from: number; to: number }>();
  if (zoom && zoom.key !== key) setZoom(undefined);
  const plot = zoom ? between(whole, zoom.from, zoom.to) : whole;
  const [x, y] = [xScale(plot), yScale(plot)];

  const count = plot.panels.length;
  const fitting = Math.max(1, Math.floor(width / NARROWEST_PANEL));
  // Four panels go two by two, not three and one.
  const panelWidth = Math.floor(width / Math.ceil(count / Math.ceil(count / fitting)));
  const size = { width: panelWidth, height: Math.round(Math.min(height, Math.max(250, panelWidth * 0.55))) };

  return (
    <Figure {...heading} data={{ kind: "plot", plot }}>
      <Legend plot={plot} onHighlight={setHighlighted} />
      <div ref={ref} className="chart-panels">
        {width > 0 &&
          plot.panels.map((panel) => <PlotPanel key={panel.title} {...{ plot, panel, x, y, highlighted, ...size }} />)}
      </div>
      {width > 0 && all.ticks.length >= FEWEST_TO_ZOOM && (
        <Zoom key={key} x={all} width={width} onZoom={(from, to) => setZoom({ key, from, to })} />
      )}
      <Legend plot={plot} onHighlight={setHighlighted} guides />
    </Figure>
  );
}

interface LegendProps {
  plot: Plot;
  /** Whether to list the guides, whose long names get a legend of their own below the panels. */
  guides?: boolean;
  onHighlight: (name: string | undefined) => void;
}

/** One legend for all panels. Recharts' `Legend` lists only the series of one chart. */
function Legend({ plot, guides = false, onHighlight }: LegendProps) {
  const listed = allSeries(plot).filter(({ guide }) => (guide !== undefined) === guides);
  // Without its line, a marker moves up to its name, or it would stand halfway between two.
  const joined = !plot.x.categories;
  const payload = groupsOf(listed, (series) => series.name).map(([name, [series]]) => ({
    value: name,
    color: INK,
    legendIcon: (
      <g>
        {joined && <path d="M0,16H32" {...strokeOf(series)} />}
        {!series.guide && <Marker look={series.look} cx={joined ? 16 : 25} cy={16} />}
      </g>
    ),
  }));
  return (
    <DefaultLegendContent
      payload={payload}
      iconSize={32}
      formatter={(name) => <span data-words>{name}</span>}
      onMouseEnter={({ value }) => onHighlight(value)}
      onMouseLeave={() => onHighlight(undefined)}
    />
  );
}

interface ZoomProps {
  x: Scale;
  width: number;
  onZoom: (from: number, to: number) => void;
}

function Zoom({ x: { name, ticks, tickFormatter }, width, onZoom }: ZoomProps) {
  // Recharts resets the slider when it is given another array.
  const [data] = useState(ticks.map((x) => ({ x })));
  const side = 16 + textWidth(ticks.map(tickFormatter));
  return (
    <div className="chart-zoom">
      <Lazy name="Zoom" height={ZOOM_HEIGHT}>
        <ScatterChart
          data={data}
          width={width}
          height={ZOOM_HEIGHT}
          margin={{ left: side, right: side }}
          accessibilityLayer={false}
        >
          <Brush
            dataKey="x"
            height={ZOOM_HEIGHT - 2}
            travellerWidth={12}
            stroke={FAINT_INK}
            fill={PAPER}
            alwaysShowText
            ariaLabel={`Zoom: ${name}`}
            tickFormatter={tickFormatter}
            onChange={({ startIndex, endIndex }) => onZoom(ticks[startIndex] ?? -Infinity, ticks[endIndex] ?? Infinity)}
          />
        </ScatterChart>
      </Lazy>
    </div>
  );
}
