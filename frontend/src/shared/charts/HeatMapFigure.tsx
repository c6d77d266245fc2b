import { clamp } from "@mantine/hooks";
import { DefaultLegendContent, interpolate, Rectangle, Scatter, Text } from "recharts";
import { unique } from "@/shared/collections";
import { Axes, widthOf } from "./Axes";
import { INK } from "./colours";
import { Figure, type Heading } from "./Figure";
import { type HeatMap, intervalText, valueText, type YAxis } from "./plot";
import { namesScale } from "./scales";
import { Targets } from "./Targets";
import { useWidth } from "./useWidth";

const CELL = { widest: 116, narrowest: 56, height: 54 };
const WORDS = { textAnchor: "middle", fill: "#111111" } as const;
// Light enough for dark text in both themes, and told apart without red and green.
const LOSS = [240, 150, 75];
const NEUTRAL = [245, 245, 242];
const GAIN = [90, 169, 221];

export function HeatMapFigure({ map, ...heading }: Heading & { map: HeatMap }) {
  const [ref, room] = useWidth();
  const { across, down, measure } = map;
  const values = map.panels.flatMap((panel) => panel.cells.map((cell) => cell.y));
  const shade = shading(values, measure);
  const stops = unique([Math.min(...values), measure.parity ?? Math.min(...values), Math.max(...values)]);

  const [columns, rows] = [namesScale(across.title, across.values), namesScale(down.title, down.values)];
  // Where the columns do not fit, as on a phone, the longer side goes down the page.
  const turned =
    widthOf(rows) + across.values.length * CELL.narrowest > room && rows.ticks.length < columns.ticks.length;
  const [x, y] = turned ? [rows, columns] : [columns, rows];
  const width = clamp(Math.floor((room - widthOf(y) - 8) / x.ticks.length), CELL.narrowest, CELL.widest);
  const roomy = width > 0.9 * CELL.widest;
  const size = { width: widthOf(y) + width * x.ticks.length + 8, height: CELL.height * y.ticks.length + 8 };

  const grids = map.panels.map(({ title, cells }) => {
    const spots = cells.map((cell) => {
      const place = [across.values.indexOf(String(cell.x)), down.values.indexOf(cell.row)];
      const [x = 0, y = 0] = turned ? place.reverse() : place;
      const words = [`${across.title}: ${cell.x}`, `${down.title}: ${cell.row}`, ...valueText(cell, measure)];
      return { x, y, words, cell, open: cell.open };
    });
    return (
      <Axes key={title} {...{ title, x, y, ...size }}>
        <Scatter
          data={spots}
          isAnimationActive={false}
          shape={({ cx = 0, cy = 0, payload: { cell } }) => (
            <g transform={`translate(${cx} ${cy})`}>
              <Rectangle x={1 - width / 2} y={-26} width={width - 2} height={52} radius={4} fill={shade(cell.y)} />
              <Text {...WORDS} y={roomy ? -1 : 4} fontSize={roomy ? 16 : 12} fontWeight={700}>
                {measure.format(cell.y)}
              </Text>
              <Text {...WORDS} y={15} fontSize={10}>
                {roomy ? intervalText(cell, measure) : ""}
              </Text>
            </g>
          )}
        />
        <Targets targets={spots} reach={[width / 2, CELL.height / 2]} />
      </Axes>
    );
  });
  return (
    <Figure {...heading} data={{ kind: "heat-map", map }}>
      <DefaultLegendContent
        payload={stops
          .sort((a, b) => a - b)
          .map((one) => ({ value: measure.format(one), color: shade(one), type: "square" }))}
        labelStyle={{ color: INK }}
        formatter={(text) => <span data-words>{text}</span>}
      />
      <div ref={ref} className="chart-panels heat-maps scrolls">
        {room > 0 && grids}
      </div>
    </Figure>
  );
}

/** A cell's colour by its value. About parity, half as fast is as orange as twice as fast is blue. */
function shading(values: number[], { parity, log }: YAxis): (value: number) => string {
  if (parity !== undefined) {
    const reach = Math.max(Math.LN2, ...values.map((value) => Math.abs(Math.log(value / parity))));
    return (value) => tint(Math.log(value / parity) / reach);
  }
  const place = log && Math.min(...values) > 0 ? Math.log : Number;
  const [low, high] = [place(Math.min(...values)), place(Math.max(...values))];
  return (value) => tint((place(value) - low) / (high - low || 1));
}

/** The colour for a share, from that of a loss at -1 to that of a gain at 1. */
function tint(share: number): string {
  const full = share < 0 ? LOSS : GAIN;
  return `rgb(${NEUTRAL.map((part, index) => Math.round(interpolate(part, full[index] ?? part, Math.abs(share))))})`;
}
