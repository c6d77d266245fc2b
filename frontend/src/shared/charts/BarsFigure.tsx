import { formatInterval } from "@/shared/units";
import { colourAt, FAINT_INK, INK } from "./colours";
import { Figure, type Heading } from "./Figure";
import type { Bar, YAxis } from "./plot";
import { useWidth } from "./useWidth";

const ROW_HEIGHT = 20;
const LABEL_WIDTH = 84;

/** Horizontal bars from zero, each with its interval, its value and a note that may wrap. */
export function BarsFigure({ bars, measure, ...heading }: Heading & { bars: Bar[]; measure: YAxis }) {
  const [ref, width] = useWidth();
  const longest = Math.max(...bars.map(({ value, high }) => high ?? value));
  const length = (value: number) => (value / longest) * Math.max(width - LABEL_WIDTH, 0);
  return (
    <Figure {...heading} data={{ kind: "bars", bars, measure }}>
      <ol ref={ref} className="bars">
        {bars.map(({ name, value, low, high, note }, place) => (
          <li key={name}>
            <b data-words>{name}</b>
            <svg
              width={width}
              height={ROW_HEIGHT}
              role="img"
              aria-label={[measure.format(value), formatInterval(low, high, measure.format)].filter(Boolean).join(", ")}
            >
              <rect
                y={2}
                width={Math.max(length(value), 1)}
                height={ROW_HEIGHT - 4}
                rx={2}
                fill={place === 0 ? colourAt(0) : FAINT_INK}
                fillOpacity={place === 0 ? 1 : 0.45}
              />
              {low !== null && high !== null && (
                <path
                  d={`M${length(low)},6v8m0,-4H${length(high)}m0,-4v8`}
                  stroke={INK}
                  strokeWidth={1.25}
                  fill="none"
                />
              )}
              <text x={length(high ?? value) + 6} y={15} fontSize={13} fill={INK}>
                {measure.format(value)}
              </text>
            </svg>
            <div className="aside" data-words="faint">
              {note}
            </div>
          </li>
        ))}
      </ol>
    </Figure>
  );
}
