/** How series and axes look, for the charts and their legend alike. */
import { Symbols, type SymbolsProps } from "recharts";
import { colourAt, dashAt, FAINT_INK, markerAt, PAPER } from "./colours";
import type { Look, Series } from "./plot";

export const AXIS = {
  type: "number",
  stroke: FAINT_INK,
  fontSize: 13,
  minTickGap: 12,
  tick: { fill: FAINT_INK },
} as const;

/** The width of the longest text. It is estimated, since a panel that is not drawn yet must keep its place. */
export const textWidth = (texts: string[]) => 7 * Math.max(0, ...texts.map((text) => text.length));

export function Marker({ look, ...props }: { look: Look } & Pick<SymbolsProps, "cx" | "cy" | "opacity" | "size">) {
  const colour = colourAt(look.colour);
  const paint = { fill: look.hollow ? PAPER : colour, stroke: colour, strokeWidth: 1.5 };
  return <Symbols type={markerAt(look.marker)} size={45} pointerEvents="none" {...paint} {...props} />;
}

export function strokeOf({ look, guide }: Series) {
  if (guide === "ideal") return { stroke: FAINT_INK, strokeWidth: 1.5, strokeDasharray: "6 5" };
  if (guide === "fit") return { stroke: colourAt(look.colour), strokeWidth: 1.5, strokeDasharray: "1.5 3" };
  return { stroke: colourAt(look.colour), strokeWidth: 2, strokeDasharray: dashAt(look.dash) };
}
