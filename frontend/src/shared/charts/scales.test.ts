import { expect, test } from "vitest";
import { lookAt, type Plot, type Point, type YAxis } from "./plot";
import { withRoundTicks, xScale, yScale } from "./scales";

const plotOf = (points: Point[], y: Partial<YAxis> = {}): Plot => ({
  x: { title: "x" },
  y: { title: "y", format: String, ...y },
  panels: [{ title: "", series: [{ name: "", look: lookAt(0), points }] }],
});

test("a slowdown is drawn from zero, with parity in view", () => {
  const [low, high] = yScale(plotOf([{ x: 2, y: 0.2 }], { parity: 1 })).domain;
  expect(low).toBe(0);
  expect(high).toBeGreaterThan(1);
});

test.each([
  [1, 128, [1, 2, 5, 10, 20, 50, 100]],
  [30, 4e6, [100, 1e3, 1e4, 1e5, 1e6]],
  [110, 160, [110, 120, 130, 140, 150, 160]],
])("a logarithmic scale fits an interval from %d to %d, with round ticks", (low, high, expected) => {
  const { domain, ticks } = yScale(plotOf([{ x: 1, y: low, low, high }], { log: true }));
  expect(ticks).toEqual(expected);
  expect(domain[0] < low && high < domain[1]).toBe(true);
  expect(Math.log(high / low) / Math.log(domain[1] / domain[0])).toBeGreaterThan(0.9);
});

test("equal values on a logarithmic scale get ticks that read differently", () => {
  const { ticks } = yScale(plotOf([{ x: 1, y: 1, low: 0.9999, high: 1.0001 }], { log: true }));
  expect(new Set(ticks.map((tick) => tick.toPrecision(3))).size).toBeGreaterThan(2);
});

test("a negative value makes the scale linear, and stays on it", () => {
  const scale = yScale(plotOf([{ x: 2, y: -0.1 }], { log: true }));
  expect(scale.scale).toBe("linear");
  expect(scale.domain[0]).toBeLessThanOrEqual(-0.1);
});

test("a single point stands in the middle", () => {
  expect(xScale(plotOf([{ x: 4, y: 1 }]))).toMatchObject({ domain: [3, 5], ticks: [4] });
});

test("a crowded logarithmic x is labelled at powers of two, and a sparse one at every value", () => {
  const ticksOf = (values: number[]) => {
    const plot = plotOf(values.map((x) => ({ x, y: 1 })));
    return withRoundTicks(xScale({ ...plot, x: { title: "x", log: true } })).ticks;
  };
  expect(ticksOf(Array.from({ length: 64 }, (_, index) => index + 1))).toEqual([1, 2, 4, 8, 16, 32, 64]);
  expect(ticksOf([1, 2, 4, 8, 24, 48])).toEqual([1, 2, 4, 8, 24, 48]);
});
