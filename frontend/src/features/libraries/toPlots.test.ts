import { expect, test } from "vitest";
import type { Standings } from "@/shared/api/types";
import { toScalingPlot, toSizePlot } from "./toPlots";

const rate = (value: number) => ({ value, low: null, high: null });
const scaled = (processes: number, threads: number, value: number) => ({
  processes,
  threads,
  options: "",
  per_s: rate(value),
  speed: rate(value / 10),
  ideal_speedup: 2,
  flags: [],
});
const entry = (value: number, scaling: object[] = []) => ({ per_s: rate(value), scaling, flags: [] });
const small = {
  name: "Small",
  public_key_bytes: 32,
  output_bytes: 64,
  libraries: [entry(10, [scaled(1, 2, 19), scaled(2, 1, 18)]), entry(5)],
  kernels: [entry(99)],
};
const large = { name: "Large", public_key_bytes: 1000, output_bytes: 2000, libraries: [entry(4)] };
const oursAlone = { name: "Ours", public_key_bytes: 1, output_bytes: 1, libraries: [], kernels: [entry(99)] };
const parties = [
  { title: "Signing", contenders: [small, large, oursAlone] },
  { title: "Verifying", contenders: [large, small] },
] as unknown as Standings[];

test("each algorithm is drawn in its best library, with one look in both panels", () => {
  const [signing, verifying] = toSizePlot(parties, "signature").panels;
  expect(signing?.series.map(({ name, points: [point] }) => [name, point?.x, point?.y])).toEqual([
    ["Large", 3000, 4],
    ["Small", 96, 10],
  ]);
  expect(verifying?.series.map(({ look }) => look)).toEqual(signing?.series.map(({ look }) => look));
});

test("threads and processes scale on lines of their own", () => {
  const lines = toScalingPlot(parties).panels[0]?.series;
  expect(lines?.map(({ name, points }) => [name, ...points.map(({ y }) => y)])).toEqual([
    ["Small", 1, 1.9],
    ["Small, processes", 1, 1.8],
    ["Ideal", 1, 2],
  ]);
});
