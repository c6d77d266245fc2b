import { expect, test } from "vitest";
import type { PublishedFigure } from "@/shared/api/types";
import { allSeries } from "@/shared/charts/plot";
import { toPlot } from "./toPlot";

const figure = {
  series: "",
  x: "1000",
  phase: "encrypt",
  metric: "speedup",
  published: 18.254,
  misprinted: true,
  note: "likely 1.8254",
  flags: ["noisy"],
  ours: { value: 1.7, low: 1.6, high: 1.8 },
  ours_by_slowest_thread: { value: 15, low: 12, high: 19 },
} as PublishedFigure;

test("a misprint is drawn as printed, with its note", () => {
  const [published] = allSeries(toPlot([figure], "Threads", false));
  expect(published?.points).toEqual([
    { x: "1000", y: 18.254, label: "misprint", notes: ["Misprinted: likely 1.8254"] },
  ]);
});

test("the timer changes our number alone", () => {
  const heights = (timer: boolean) => allSeries(toPlot([figure], "Threads", timer)).map(({ points }) => points[0]?.y);
  expect([heights(false), heights(true)]).toEqual([
    [18.254, 1.7],
    [18.254, 15],
  ]);
});

test("what was not run has no line of ours", () => {
  expect(allSeries(toPlot([{ ...figure, ours: null }], "Threads", false)).map(({ name }) => name)).toEqual([
    "Published",
  ]);
});
