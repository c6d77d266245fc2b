import { DefaultLegendContent, interpolate } from "recharts";
import { FAINT_INK, INK } from "./colours";
import { Figure, type Heading } from "./Figure";
import { textWidth } from "./looks";
import { type HeatMap, intervalText, type YAxis } from "./plot";
import { pointProps } from "./Targets";
import { useWidth } from "./useWidth";

const CELL = { widest: 116, narrowest: 56, height: 54 };
const BOTTOM = 48;
// Light enough for dark text in both themes, and told apart without red and green.
const LOSS = [240, 150, 75];
const NEUTRAL = [245, 245, 242];
const GAIN = [90, 169, 221];

/** Recharts has no heat map, so the cells are drawn here. */
export function HeatMapFigure({ map, ...heading }: Heading & { map: HeatMap }) {
  const [ref, width] = useWidth();
  const { measure } = map;
  const values = map.panels.flatMap((panel) => panel.cells.map((cell) => cell.y));
  const shade = shading(values, measure);
  const stops = [...new Set([Math.min(...values), measure.parity ?? Math.min(...values), Math.max(...values)])].sort(
    (a, b) => a - b,
  );
  return (
    <Figure {...heading} data={{ kind: "heat-map", map }}>
      <DefaultLegendContent
        payload={stops.map((stop) => ({ value: measure.format(stop), color: shade(stop), type: "square" }))}
        labelStyle={{ color: INK }}
        formatter={(text) => <span data-words>{text}</span>}
      />
      <div ref={ref} className="chart-panels" style={{ justifyContent: "center", columnGap: "2rem" }}>
        {width > 0 &&
          map.panels.map((panel) => <Grid key={panel.title} map={map} panel={panel} shade={shade} room={width} />)}
      </div>
    </Figure>
  );
}

interface GridProps {
  map: HeatMap;
  panel: HeatMap["panels"][number];
  /** The width that it should fit in. */
  room: number;
  shade: (value: number) => string;
}

function Grid({ map: { across, down, measure }, panel: { title, cells }, shade, room }: GridProps) {
  const left = 36 + textWidth(down.values);
  const cellWidth = Math.max(CELL.narrowest, Math.min(CELL.widest, Math.floor((room - left) / across.values.length)));
  const roomy = cellWidth > 0.9 * CELL.widest;
  const [width, height] = [across.values.length * cellWidth, down.values.length * CELL.height];
  const leftOf = (column: string) => left + across.values.indexOf(column) * cellWidth;
  const topOf = (row: string) => height - (down.values.indexOf(row) + 1) * CELL.height;
  return (
    <div className="scrolls">
      <div className="panel-title" style={{ paddingLeft: left }} data-words>
        {title}
      </div>
      <svg width={left + width} height={height + BOTTOM}>
        <g fontSize={13} textAnchor="middle" fill={FAINT_INK}>
          {across.values.map((column) => (
            <text key={column} x={leftOf(column) + cellWidth / 2} y={height + 18}>
              {column}
            </text>
          ))}
          {down.values.map((row) => (
            <text key={row} x={left - 8} y={topOf(row) + CELL.height / 2 + 4} textAnchor="end">
              {row}
            </text>
          ))}
          <text x={left + width / 2} y={height + 40} fill={INK} fontSize={14}>
            {across.title}
          </text>
          <text transform={`translate(14 ${Math.max(height, 100) / 2}) rotate(-90)`} fill={INK} fontSize={14}>
            {down.title}
          </text>
          {cells.map((cell) => {
            const [value, interval] = [measure.format(cell.y), intervalText(cell, measure)];
            const description = `${across.title}: ${cell.x}, ${down.title}: ${cell.row}, ${measure.title}: ${value} ${interval}`;
            return (
              <g
                key={`${cell.x} ${cell.row}`}
                transform={`translate(${leftOf(String(cell.x))} ${topOf(cell.row)})`}
                fill="#111111"
                {...pointProps(description, cell.open)}
              >
                <rect x={1} y={1} width={cellWidth - 2} height={CELL.height - 2} rx={4} fill={shade(cell.y)} />
                <text x={cellWidth / 2} y={roomy ? 26 : 31} fontSize={roomy ? 16 : 12} fontWeight={700}>
                  {`${value} `}
                </text>
                <text x={cellWidth / 2} y={42} fontSize={10}>
                  {roomy && interval}
                </text>
              </g>
            );
          })}
        </g>
      </svg>
    </div>
  );
}

/** About parity, half as fast is as orange as twice as fast is blue. */
function shading(values: number[], { parity, log }: YAxis): (value: number) => string {
  if (parity !== undefined) {
    const reach = Math.max(Math.LN2, ...values.map((value) => Math.abs(Math.log(value / parity))));
    return (value) => tint(Math.log(value / parity) / reach);
  }
  const place = log && Math.min(...values) > 0 ? Math.log : Number;
  const [low, high] = [place(Math.min(...values)), place(Math.max(...values))];
  return (value) => tint((place(value) - low) / (high - low || 1));
}

/** From the colour of a loss at -1 to that of a gain at 1. */
function tint(share: number): string {
  const full = share < 0 ? LOSS : GAIN;
  return `rgb(${NEUTRAL.map((part, index) => Math.round(interpolate(part, full[index] ?? part, Math.abs(share))))})`;
}
