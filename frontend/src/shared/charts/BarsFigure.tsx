import { Bar, BarChart, CartesianGrid, ErrorBar, ReferenceLine, XAxis, YAxis } from "recharts";
import { colourAt, GRID, INK, RULE } from "./colours";
import { Figure, type Heading } from "./Figure";
import { Lazy } from "./Lazy";
import { AXIS } from "./looks";
import { type Bar as BarData, errorOf, intervalText, type YAxis as Measure } from "./plot";
import { valueScale } from "./scales";

interface Props {
  bars: BarData[];
  measure: Measure;
}

const AXIS_HEIGHT = 24;
// So few that a narrow chart leaves none out. The values stand beside the bars.
const MOST_TICKS = 5;

/** Bars from zero, beside a list of their names and values. The list is HTML, so that names of any length wrap. */
export function BarsFigure({ bars, measure, ...heading }: Heading & Props) {
  return (
    <Figure {...heading} data={{ kind: "bars", bars, measure }}>
      <div className="bars">
        <ol style={{ marginBottom: AXIS_HEIGHT }}>
          {bars.map((bar, place) => (
            <li key={place}>
              <div className="bar-name">
                {bar.open ? (
                  <button type="button" onClick={bar.open} data-words>
                    {bar.name}
                  </button>
                ) : (
                  <b data-words>{bar.name}</b>
                )}
                <small data-words="faint">{bar.note}</small>
              </div>
              <div className="bar-value">
                <b data-words>{measure.format(bar.value)}</b> <small data-words="faint">{remarkOn(bar, measure)}</small>
              </div>
            </li>
          ))}
        </ol>
        <Lazy name={measure.title}>
          <Bars bars={bars} measure={measure} />
        </Lazy>
      </div>
    </Figure>
  );
}

const remarkOn = (bar: BarData, measure: Measure) =>
  [intervalText(bar, measure), bar.baseline ? "baseline" : bar.tie].filter(Boolean).join(", ");

function paintOf({ baseline, tie }: BarData) {
  if (baseline) return { fill: RULE };
  return tie ? { fill: colourAt(0), fillOpacity: 0.2, stroke: colourAt(0) } : { fill: colourAt(0), fillOpacity: 0.8 };
}

function Bars({ bars, measure }: Props) {
  const data = bars.map((bar) => ({ value: bar.value, error: errorOf(bar.value, bar), ...paintOf(bar) }));
  const x = valueScale(
    bars.flatMap(({ value, low, high }) => [value, low, high]),
    { ...measure, log: false },
    MOST_TICKS,
  );
  const line = measure.parity ?? bars.find((bar) => bar.baseline)?.value;
  return (
    <BarChart
      data={data}
      layout="vertical"
      responsive
      width="100%"
      height="100%"
      margin={{ left: 6, right: 6 }}
      accessibilityLayer={false}
    >
      <CartesianGrid horizontal={false} stroke={GRID} syncWithTicks />
      <XAxis {...AXIS} {...x} height={AXIS_HEIGHT} interval="equidistantPreserveStart" />
      <YAxis type="category" hide />
      <Bar dataKey="value" barSize={20} minPointSize={1} radius={[0, 2, 2, 0]} isAnimationActive={false}>
        <ErrorBar dataKey="error" width={5} stroke={INK} isAnimationActive={false} />
      </Bar>
      {line !== undefined && <ReferenceLine x={line} stroke={INK} strokeDasharray="4 3" />}
    </BarChart>
  );
}
