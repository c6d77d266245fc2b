import { expect, test } from "vitest";
import type { Row } from "@/shared/api/types";
import { allSeries } from "@/shared/charts/plot";
import { testPhase, testRows } from "@/shared/results/testRows";
import { toHeatMap } from "./toHeatMap";
import { toPlot } from "./toPlot";
import { resolveView } from "./view";

const context = { findings: [], open: () => undefined };
const viewOf = (rows: Row[], query: string) => resolveView(rows, [testPhase("encrypt")], new URLSearchParams(query));

function linesOf(rows: Row[], query = "") {
  const series = allSeries(toPlot(viewOf(rows, query), context));
  return Object.fromEntries(series.map(({ name, points }) => [name, points.map(({ x, y }) => `${x}:${y}`).join(" ")]));
}

const hybrid = testRows(
  {},
  { threads: 2, speedup: 1.9 },
  { processes: 2, speedup: 1.8, scaling_line: "processes" },
  { processes: 2, threads: 2, speedup: 0.7, scaling_line: "2 processes with threads", scaling_origin_case: 3 },
);

test("threads, processes and both have a line each, under an ideal that stops at the cores", () => {
  expect(linesOf(hybrid)).toEqual({
    threads: "1:1 2:1.9",
    processes: "1:1 2:1.8",
    "2 processes with threads": "2:1.8 4:0.7",
    "Ideal, capped at 2 cores": "1:1 2:2 4:2",
  });
});

test("another split starts from its serial baseline", () => {
  const rows = testRows(
    { options: { split: "message" } },
    { threads: 2, speedup: 1.5, options: { split: "pipeline" } },
  );
  expect(linesOf(rows)).toEqual({ "split pipeline": "1:1 2:1.5", "Ideal, up to 2 workers": "1:1 2:2" });
});

test("a case without parallel forms keeps its place among the lines", () => {
  const other = { implementation: "openssl", scaling_origin_case: 2 };
  const rows = testRows({}, other, { ...other, threads: 2 });
  expect(Object.keys(linesOf(rows, "y=time"))).toEqual(["tuned", "openssl"]);
});

test("there is no ideal against somebody else's serial run", () => {
  expect(Object.keys(linesOf(hybrid, "reference=fastest")).join()).not.toContain("Ideal");
});

test("a failed case is not drawn", () => {
  const rows = testRows({}, { threads: 2 }, { threads: 4, median_ns: null, speedup: null, error: "crashed" });
  expect(linesOf(rows).threads).toBe("1:1 2:2");
});

test("curves join along their sizes, unless two have one size", () => {
  const rows = testRows({ curve: "P-192", key_bits: 192 }, {}, { curve: "secp256k1" });
  expect(linesOf(rows.slice(0, 2), "x=key_bits")).toEqual({ Measured: "192:1000 256:1000" });
  expect(Object.keys(linesOf(rows, "x=key_bits"))).toEqual(["P-192", "P-256", "secp256k1"]);
});

test("a heat map of size by workers keeps two threads apart from two processes", () => {
  const map = toHeatMap(viewOf(hybrid, "chart=size"), context);
  expect(map.across.values).toEqual(["1 (1 × 1)", "2 (1 × 2)", "2 (2 × 1)", "4 (2 × 2)"]);
  expect(map.panels.map(({ cells }) => cells.map(({ y }) => y))).toEqual([[1, 1.9, 1.8, 0.7]]);
});
