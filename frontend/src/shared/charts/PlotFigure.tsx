import { groupsOf } from "@/shared/collections";
import { Figure, type Heading } from "./Figure";
import { frameOf, MARGIN } from "./frame";
import { Marker, strokeOf } from "./Marks";
import { allSeries, type Panel, type Plot } from "./plot";
import { PlotPanel } from "./PlotPanel";
import { xScale, yScale } from "./scales";
import { useWidth } from "./useWidth";

const NARROWEST_PANEL = 340;

/** Panels side by side on shared scales, with one legend. */
export function PlotFigure({ plot, height = 340, ...heading }: Heading & { plot: Plot; height?: number }) {
  const [ref, width] = useWidth();

  const count = plot.panels.length;
  const fitting = Math.max(1, Math.floor(width / NARROWEST_PANEL));
  // Four panels go two by two, not three and one.
  const columns = Math.ceil(count / Math.ceil(count / fitting));
  const panelWidth = Math.floor(width / columns);
  const areaHeight = Math.min(height, Math.max(250, panelWidth * 0.55));
  const y = yScale(plot);
  const shared = { plot, frame: frameOf(plot.x, xScale(plot), y, panelWidth, areaHeight) };
  const framed = ({ categories }: Panel) => {
    if (!categories) return shared;
    const own = { ...plot, x: { ...plot.x, categories } };
    return { plot: own, frame: frameOf(own.x, xScale(own), y, panelWidth, areaHeight) };
  };

  return (
    <Figure {...heading} data={{ kind: "plot", plot }}>
      <div ref={ref} className="chart-panels">
        {width > 0 &&
          plot.panels.map((panel) => (
            <div key={panel.title} style={{ width: panelWidth }}>
              {panel.title && (
                <div className="panel-title" style={{ paddingLeft: MARGIN.left - MARGIN.right }} data-words>
                  {panel.title}
                </div>
              )}
              <PlotPanel {...framed(panel)} panel={panel} yTicks={y.ticks} />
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
