import { expect, test } from "vitest";
import { allSeries, between, lookAt, type Plot } from "./plot";

test("a zoom cuts a guide at its ends, and makes up no measurement", () => {
  const points = [1, 4, 10].map((x) => ({ x, y: 2 * x }));
  const measured = { name: "", look: lookAt(0), points };
  const plot: Plot = {
    x: { title: "x" },
    y: { title: "y", format: String },
    panels: [{ title: "", series: [measured, { ...measured, guide: "ideal" }] }],
  };
  expect(allSeries(between(plot, 2, 7)).map((series) => series.points.map(({ y }) => y))).toEqual([[8], [4, 8, 14]]);
});
