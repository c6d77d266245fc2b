import { expect, test } from "vitest";
import { lookAt, type Plot, type Point, type YAxis } from "./plot";
import { xScale, yScale } from "./scales";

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

test("a logarithmic scale holds the whole interval, between round numbers", () => {
  expect(yScale(plotOf([{ x: 1, y: 30, low: 15, high: 110 }], { log: true })).ticks).toEqual([10, 20, 50, 100, 200]);
});

test("a negative value makes the scale linear, and stays on it", () => {
  const scale = yScale(plotOf([{ x: 2, y: -0.1 }], { log: true }));
  expect(scale.type).toBe("linear");
  expect(scale.domain[0]).toBeLessThanOrEqual(-0.1);
});

test("a single point stands in the middle", () => {
  expect(xScale(plotOf([{ x: 4, y: 1 }]))).toMatchObject({ domain: [3, 5], ticks: [4] });
});
