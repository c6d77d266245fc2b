/** Where everything stands in one panel, in pixels. */
import { scaleLinear, scaleLog } from "d3-scale";
import { type XAxis, xText } from "./plot";
import type { Scale } from "./scales";

export interface Frame {
  width: number;
  height: number;
  /** The edges of the area that holds the points. */
  area: { left: number; right: number; top: number; bottom: number };
  toX: (value: number) => number;
  toY: (value: number) => number;
  xTicks: { at: number; label: string; middle: number }[];
  slanted: boolean;
}

export const MARGIN = { left: 94, right: 16, top: 10 };
const PADDING = 18;
const TITLE_HEIGHT = 26;
const LABEL_GAP = 12;
// An estimate, since measuring text costs a page layout for each label.
const LETTER_WIDTH = 7;

export function frameOf(axis: XAxis, x: Scale, y: Scale, width: number, areaHeight: number): Frame {
  const area = { left: MARGIN.left, right: width - MARGIN.right, top: MARGIN.top, bottom: MARGIN.top + areaHeight };
  const padding = axis.categories ? 0 : PADDING;
  const toX = mapping(x, [area.left + padding, area.right - padding]);
  const all = x.ticks.map((value) => {
    const label = axis.categories?.[value] ?? xText(axis, value);
    return { at: toX(value), label, halfWidth: (label.length * LETTER_WIDTH) / 2 };
  });

  // A long label at either end moves inward, to stay whole.
  const inward = all.map((tick) => ({
    ...tick,
    middle: Math.min(Math.max(tick.at, tick.halfWidth), width - tick.halfWidth),
  }));
  const apart: typeof inward = [];
  for (const tick of inward) {
    const last = apart.at(-1);
    if (!last || tick.middle - last.middle >= tick.halfWidth + last.halfWidth + LABEL_GAP) apart.push(tick);
  }
  // Numbers can go without a label. Names cannot, so crowded ones are slanted.
  const slanted = axis.categories !== undefined && apart.length < all.length;
  const labelsHeight = slanted ? Math.min(1.2 * Math.max(...all.map((tick) => tick.halfWidth)), 130) + 18 : 24;
  return {
    width,
    height: area.bottom + labelsHeight + TITLE_HEIGHT,
    area,
    toX,
    toY: mapping(y, [area.bottom, area.top]),
    xTicks: slanted ? all.map(({ at, label }) => ({ at, label, middle: at })) : apart,
    slanted,
  };
}

const mapping = ({ type, domain }: Scale, range: [number, number]) =>
  type === "log" ? scaleLog(domain, range) : scaleLinear(domain, range);
