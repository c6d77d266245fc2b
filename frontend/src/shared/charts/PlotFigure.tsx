import { useMemo } from "react";
import { groupsOf } from "@/shared/collections";
import { plotTable } from "./csv";
import { Figure, type Heading } from "./Figure";
import { Marker, strokeOf } from "./Marks";
import { allSeries, type Plot } from "./plot";
import { PLOT_OFFSET, PlotPanel } from "./PlotPanel";
import { xScale, yScale } from "./scales";
import { useWidth } from "./useWidth";

const NARROWEST_PANEL = 340;

/** Panels side by side on shared scales, with one legend. */
export function PlotFigure({ plot, height = 380, ...heading }: Heading & { plot: Plot; height?: number }) {
  const [ref, width] = useWidth();
  const [x, y] = useMemo(() => [xScale(plot), yScale(plot)], [plot]);
  const count = plot.panels.length;
  const fitting = Math.max(1, Math.floor(width / NARROWEST_PANEL));
  // Four panels go two by two, not three and one.
  const columns = Math.ceil(count / Math.ceil(count / fitting));
  const panelWidth = Math.floor(width / columns);
  const panelHeight = Math.min(height, Math.max(290, panelWidth * 0.62));

  return (
    <Figure {...heading} table={() => plotTable(plot)}>
      <div ref={ref} className="chart-panels">
        {width > 0 &&
          plot.panels.map((panel) => (
            <div key={panel.title} style={{ width: panelWidth }}>
              {panel.title && (
                <div className="panel-title" style={{ paddingLeft: PLOT_OFFSET }} data-words>
                  {panel.title}
                </div>
              )}
              <PlotPanel plot={plot} panel={panel} x={x} y={y} width={panelWidth} height={panelHeight} />
            </div>
          ))}
      </div>
      <Legend plot={plot} />
    </Figure>
  );
}

function Legend({ plot }: { plot: Plot }) {
  return (
    <ul className="legend" aria-label="Legend">
      {groupsOf(allSeries(plot), (series) => series.name).map(([name, [series]]) => (
        <li key={name}>
          <svg width={34} height={18} aria-hidden>
            {!plot.x.categories && <path d="M1,9H33" {...strokeOf(series)} />}
            {!series.guide && <Marker look={series.look} x={17} y={9} />}
          </svg>
          <span data-words>{name}</span>
        </li>
      ))}
    </ul>
  );
}
