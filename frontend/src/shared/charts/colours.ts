/** Each colour names its light and its dark form, so that a chart follows the page and an export can take the light. */

const both = (light: string, dark: string) => `light-dark(${light}, ${dark})`;

// In a `style`, the browser has rewritten both as rgb().
export const inLightColours = (markup: string) =>
  markup.replace(/light-dark\((#\w+|rgb\(.*?\)), (?:#\w+|rgb\(.*?\))\)/g, "$1");

export const INK = both("#212529", "#e9ecef");
export const FAINT_INK = both("#5c636a", "#adb5bd");
export const GRID = both("#e9ecef", "#383838");
export const RULE = both("#9aa1a8", "#72787e");
export const PAPER = both("#ffffff", "#242424");

// Okabe and Ito's palette for colour-blind readers, with its yellow, too pale on white, replaced by an olive.
const SERIES = [
  both("#0072b2", "#56b4e9"),
  both("#d55e00", "#f0883e"),
  both("#009e73", "#2fc79b"),
  both("#cc79a7", "#e39cc4"),
  both("#e69f00", "#f0e442"),
  both("#56b4e9", "#3d85d1"),
  both("#212529", "#e9ecef"),
  both("#8a8a1f", "#b5b55a"),
];
const MARKERS = ["circle", "square", "triangle", "diamond", "cross", "star", "wye"] as const;
const DASHES = [undefined, "7 4", "2 3", "9 3 2 3"];

export const colourAt = (index: number) => SERIES[index % SERIES.length];
export const markerAt = (index: number) => MARKERS[index % MARKERS.length];
export const dashAt = (index: number) => DASHES[index % DASHES.length];
