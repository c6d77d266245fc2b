import { scaleLinear } from "d3-scale";
import { formatInterval } from "@/shared/units";
import { FAINT_INK, INK } from "./colours";
import { Figure, type Heading } from "./Figure";
import { pressed } from "./Marks";
import type { HeatMap, Point, YAxis } from "./plot";

const CELL = { width: 116, height: 54 };
const LEFT = 120;
const BOTTOM = 48;
// Light enough for dark text in both themes, and told apart without red and green.
const [LOSS, NEUTRAL, GAIN] = ["#f0964b", "#f5f5f2", "#5aa9dd"];

export function HeatMapFigure({ map, ...heading }: Heading & { map: HeatMap }) {
  const { measure } = map;
  const values = map.panels.flatMap((panel) => panel.cells.map((cell) => cell.y));
  const shade = shading(values, measure);
  const stops = [...new Set([Math.min(...values), measure.parity ?? Math.min(...values), Math.max(...values)])].sort(
    (a, b) => a - b,
  );
  return (
    <Figure {...heading} data={{ kind: "heat-map", map }}>
      <div className="chart-panels" style={{ justifyContent: "center", columnGap: "2rem" }}>
        {map.panels.map((panel) => (
          <div key={panel.title} className="scrolls">
            <div className="panel-title" style={{ paddingLeft: LEFT / 2 }} data-words>
              {panel.title}
            </div>
            <Grid map={map} cells={panel.cells} shade={shade} />
          </div>
        ))}
      </div>
      <ul className="legend" aria-label="Legend">
        {stops.map((stop) => (
          <li key={stop}>
            <svg width={18} height={18} aria-hidden>
              <rect x={0.5} y={0.5} width={17} height={17} rx={3} fill={shade(stop)} stroke={FAINT_INK} />
            </svg>
            <span data-words>{measure.format(stop)}</span>
          </li>
        ))}
      </ul>
    </Figure>
  );
}

interface GridProps {
  map: HeatMap;
  cells: HeatMap["panels"][number]["cells"];
  shade: (value: number) => string;
}

function Grid({ map: { across, down, measure }, cells, shade }: GridProps) {
  const [width, height] = [across.values.length * CELL.width, down.values.length * CELL.height];
  const leftOf = (column: string) => LEFT + across.values.indexOf(column) * CELL.width;
  const intervalOf = (low: Point["low"], high: Point["high"]) =>
    (low !== high && formatInterval(low, high, measure.format)) || "";
  const topOf = (row: string) => height - (down.values.indexOf(row) + 1) * CELL.height;
  return (
    <svg width={LEFT + width} height={height + BOTTOM}>
      <g fontSize={13} textAnchor="middle" fill={FAINT_INK}>
        {across.values.map((column) => (
          <text key={column} x={leftOf(column) + CELL.width / 2} y={height + 18}>
            {column}
          </text>
        ))}
        {down.values.map((row) => (
          <text key={row} x={LEFT - 8} y={topOf(row) + CELL.height / 2 + 4} textAnchor="end">
            {row}
          </text>
        ))}
        <text x={LEFT + width / 2} y={height + 40} fill={INK} fontSize={14}>
          {across.title}
        </text>
        <text transform={`translate(14 ${Math.max(height, 100) / 2}) rotate(-90)`} fill={INK} fontSize={14}>
          {down.title}
        </text>
        {cells.map(({ x, row, y, low, high, open }) => (
          <g
            key={`${x} ${row}`}
            className="chart-point"
            transform={`translate(${leftOf(String(x))} ${topOf(row)})`}
            fill="#111111"
            role="button"
            tabIndex={0}
            aria-label={`${across.title}: ${x}, ${down.title}: ${row}, ${measure.title}: ${measure.format(y)} ${intervalOf(low, high)}`}
            onClick={open}
            onKeyDown={(event) => pressed(event, open)}
          >
            <rect x={1} y={1} width={CELL.width - 2} height={CELL.height - 2} rx={4} fill={shade(y)} />
            <text x={CELL.width / 2} y={26} fontSize={16} fontWeight={700}>
              {measure.format(y)}
            </text>
            <text x={CELL.width / 2} y={42} fontSize={10}>
              {intervalOf(low, high)}
            </text>
          </g>
        ))}
      </g>
    </svg>
  );
}

/** About parity, half as fast is as orange as twice as fast is blue. */
function shading(values: number[], { parity, log }: YAxis): (value: number) => string {
  if (parity !== undefined) {
    const reach = Math.max(Math.LN2, ...values.map((value) => Math.abs(Math.log(value / parity))));
    const scale = scaleLinear([-reach, 0, reach], [LOSS, NEUTRAL, GAIN]);
    return (value) => scale(Math.log(value / parity));
  }
  const place = log && Math.min(...values) > 0 ? Math.log : Number;
  const scale = scaleLinear([place(Math.min(...values)), place(Math.max(...values))], [NEUTRAL, GAIN]);
  return (value) => scale(place(value));
}
