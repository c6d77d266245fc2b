import type { ReactNode } from "react";
import { ScatterChart, XAxis, YAxis } from "recharts";
import { INK } from "./colours";
import { Lazy } from "./Lazy";
import { AXIS, textWidth } from "./looks";
import type { Scale } from "./scales";

interface Props {
  title: string;
  x: Scale;
  y: Scale;
  width: number;
  /** The height of the area between the axes. */
  height: number;
  /** Recharts series, which draw the `x` and `y` of their data. */
  children: ReactNode;
}

const TITLE = { fill: INK, fontSize: 14, textAnchor: "middle" } as const;

const textWidthOf = ({ ticks, tickFormatter }: Scale) => textWidth(ticks.map(tickFormatter));

/** What an upright axis takes of a panel's width. */
export const widthOf = (y: Scale) => 38 + textWidthOf(y);

/** One panel of a figure: its title and its two axes. */
export function Axes({ title, x, y, width, height, children }: Props) {
  const named = x.interval === 0;
  const slanted = named && (textWidthOf(x) + 8) * x.ticks.length > width - widthOf(y);
  const bottom = slanted ? 46 + Math.min(0.6 * textWidthOf(x), 130) : 44;
  return (
    <div>
      <div className="panel-title" style={{ width, paddingLeft: widthOf(y) }} data-words>
        {title}
      </div>
      <Lazy name={title || y.name} height={height + bottom}>
        <ScatterChart width={width} height={height + bottom} margin={{ top: 8, right: 8 }} accessibilityLayer={false}>
          <XAxis
            {...{ ...AXIS, ...x, ...(slanted && { angle: -35, textAnchor: "end" }) }}
            dataKey="x"
            height={bottom}
            padding={named ? {} : { left: 24, right: 24 }}
            label={{ ...TITLE, value: x.name, position: "insideBottom", offset: 4 }}
          />
          <YAxis
            {...{ ...AXIS, ...y, axisLine: false, tickLine: false, interval: 0 }}
            dataKey="y"
            width={widthOf(y)}
            label={{ ...TITLE, value: y.name, position: "insideLeft", angle: -90, offset: 10 }}
          />
          {children}
        </ScatterChart>
      </Lazy>
    </div>
  );
}
