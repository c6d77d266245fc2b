import { expect, test } from "vitest";
import { formatDuration, formatLimit, formatRate, formatRatio, formatTime, withoutTrailingZeros } from "./units";

test.each([
  [61, "61.0 ns"],
  [999.4, "999 ns"],
  [999.6, "1.00 µs"],
  [2.5e6, "2.50 ms"],
  [7.2e12, "7200 s"],
])("%d ns reads as %s", (ns, text) => expect(formatTime(ns)).toBe(text));

test("a ratio reads as 1 only if it is", () => {
  expect([1, 1.003, 0.9996, 1.012].map(formatRatio)).toEqual(["1.00×", "1.003×", "0.9996×", "1.01×"]);
});

test("an estimate is rounded, and a limit is not", () => {
  expect([100, 7200, 259_200, 1.135e8].map(formatDuration)).toEqual(["2 min", "2.0 h", "3.0 days", "3.6 years"]);
  expect([100, 5400, 7200].map(formatLimit)).toEqual(["100 s", "90 min", "2 h"]);
});

test("a rate has a unit only for bytes", () => {
  expect([formatRate(45_100, "bytes"), formatRate(45_100, "multiplications")]).toEqual(["45.1 kB/s", "45.1 k/s"]);
});

test("an axis drops only zeros that say nothing", () => {
  const ticks = [formatTime(2.5e6), formatTime(1e8), formatRatio(10), formatRatio(0.05), formatRatio(1.05)];
  expect(ticks.map(withoutTrailingZeros)).toEqual(["2.5 ms", "100 ms", "10×", "0.05×", "1.05×"]);
});
