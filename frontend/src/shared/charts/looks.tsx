/** How series and axes look, for the charts and their legend alike. */
import { Symbols } from "recharts";
import { withoutTrailingZeros } from "@/shared/units";
import { colourAt, dashAt, FAINT_INK, markerAt, PAPER } from "./colours";
import type { Look, Series, YAxis } from "./plot";

export const AXIS = { type: "number", stroke: FAINT_INK, fontSize: 13, tick: { fill: FAINT_INK } } as const;

export const tickText = (axis: YAxis) => (tick: number) => (tick === 0 ? "0" : withoutTrailingZeros(axis.format(tick)));

export function Marker({ look, x, y }: { look: Look; x?: number; y?: number }) {
  const colour = colourAt(look.colour);
  const paint = look.hollow ? { fill: PAPER, stroke: colour, strokeWidth: 1.75 } : { fill: colour, stroke: PAPER };
  return <Symbols type={markerAt(look.marker)} cx={x} cy={y} size={look.hollow ? 55 : 75} {...paint} />;
}

export function strokeOf({ look, guide }: Series) {
  if (guide === "ideal") return { stroke: FAINT_INK, strokeWidth: 1.5, strokeDasharray: "6 5" };
  if (guide === "fit") return { stroke: colourAt(look.colour), strokeWidth: 1.5, strokeDasharray: "1.5 3" };
  return { stroke: colourAt(look.colour), strokeWidth: 2, strokeDasharray: dashAt(look.dash) };
}
