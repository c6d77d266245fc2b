import { Curve, Symbols } from "recharts";
import { colourAt, dashAt, FAINT_INK, markerAt, PAPER } from "./colours";
import type { Frame } from "./frame";
import type { Look, Point, Series } from "./plot";

export interface Pointed {
  series: Series;
  point: Point;
  left: number;
  top: number;
}

interface Props {
  series: Series[];
  categories: string[] | undefined;
  frame: Frame;
  describe: (series: Series, point: Point) => string;
  onPoint: (pointed: Pointed | null) => void;
}

// Of a category's width, the part over which its series stand side by side.
const CATEGORY_SPREAD = 0.6;

/** The bands, lines and markers of one panel. */
export function Marks({ series, categories, frame: { toX, toY }, describe, onPoint }: Props) {
  const placed = series.map((one, index) => {
    const aside = ((index + 0.5) / series.length - 0.5) * CATEGORY_SPREAD;
    const spots = one.points.map((point) => ({
      point,
      x: toX(categories ? categories.indexOf(String(point.x)) + aside : Number(point.x)),
      y: toY(point.y),
      low: toY(point.low ?? point.y),
      high: toY(point.high ?? point.y),
    }));
    return { one, spots, colour: colourAt(one.look.colour) };
  });

  return (
    <g>
      {placed.map(({ one, spots, colour }) => (
        <g key={one.name} pointerEvents="none">
          {!categories && spots.some(({ low, high }) => low !== high) && (
            <Curve
              points={spots.map(({ x, high }) => ({ x, y: high }))}
              baseLine={spots.map(({ x, low }) => ({ x, y: low }))}
              layout="horizontal"
              fill={colour}
              fillOpacity={series.length > 4 ? 0.07 : 0.14}
              stroke="none"
            />
          )}
          {!categories && <Curve points={spots} fill="none" {...strokeOf(one)} />}
          <path
            d={spots
              .map(({ x, low, high }) => (low === high ? "" : `M${x},${low}V${high}m-4,0h8M${x - 4},${low}h8`))
              .join("")}
            stroke={colour}
            strokeWidth={1.25}
            fill="none"
          />
        </g>
      ))}
      {/* Backwards, so that a point that starts a later line keeps the marker of its own. */}
      {placed.toReversed().map(({ one, spots }) =>
        one.guide
          ? null
          : spots.map(({ point, x, y }, index) => {
              const show = () => onPoint({ series: one, point, left: x, top: y });
              return (
                <g
                  key={`${one.name} ${index}`}
                  className="chart-point"
                  role={point.open ? "button" : "img"}
                  tabIndex={point.open && 0}
                  aria-label={describe(one, point)}
                  onClick={point.open}
                  onKeyDown={(event) => pressed(event, point.open)}
                  onMouseEnter={show}
                  onFocus={show}
                  onMouseLeave={() => onPoint(null)}
                  onBlur={() => onPoint(null)}
                >
                  <circle cx={x} cy={y} r={9} fill="none" pointerEvents="all" />
                  <Marker look={one.look} x={x} y={y} />
                  {point.label && (
                    <text x={x} y={y - 11} textAnchor="middle" fontSize={11} fill={FAINT_INK}>
                      {point.label}
                    </text>
                  )}
                </g>
              );
            }),
      )}
    </g>
  );
}

export function Marker({ look, x, y }: { look: Look; x: number; y: number }) {
  const colour = colourAt(look.colour);
  const paint = look.hollow ? { fill: PAPER, stroke: colour, strokeWidth: 1.75 } : { fill: colour, stroke: PAPER };
  return <Symbols type={markerAt(look.marker)} cx={x} cy={y} size={look.hollow ? 70 : 95} {...paint} />;
}

export function strokeOf({ look, guide }: Series) {
  if (guide === "ideal") return { stroke: FAINT_INK, strokeWidth: 1.5, strokeDasharray: "6 5" };
  if (guide === "fit") return { stroke: colourAt(look.colour), strokeWidth: 1.5, strokeDasharray: "1.5 3" };
  return { stroke: colourAt(look.colour), strokeWidth: 2.25, strokeDasharray: dashAt(look.dash) };
}

/** An SVG shape acts as a button only if it is told to. */
export function pressed(event: React.KeyboardEvent, action: (() => void) | undefined) {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  action?.();
}
