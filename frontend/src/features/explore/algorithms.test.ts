/** Several algorithms in one experiment, with different phases, sizes and units. */
import { expect, test } from "vitest";
import type { Catalogue, Metric, Row } from "@/shared/api/types";
import { allSeries } from "@/shared/charts/plot";
import { isLength, labelOf } from "@/shared/results/dimensions";
import { testPhase, testRows } from "@/shared/results/testRows";
import { headingOf } from "./heading";
import { toPlot } from "./toPlot";
import { companionsOf, resolveView, undrawn } from "./view";

const catalogue = {
  algorithms: [
    { name: "ecdsa", title: "ECDSA", length_unit: "operations", axes: [] },
    { name: "ml-kem", title: "ML-KEM", length_unit: "operations", axes: [] },
    { name: "rsa", title: "RSA", length_unit: "bytes", axes: [] },
  ],
} as unknown as Catalogue;
const metrics = [
  { name: "operations_per_s", title: "Rate", unit: "operations/s", columns: ["operations_per_s"] },
  { name: "latency_p50_ns", title: "Latency", unit: "ns", columns: ["latency_p50_ns"], batch: "latency_batch" },
] as Metric[];
const phases = ["sign", "encapsulate", "encrypt"].map((name) => testPhase(name, { common: false }));

const ecdsa = { algorithm: "ecdsa", phase: "sign", operations_per_s: 5, throughput_per_s: 5, latency_p50_ns: 9 };
const kem = (parameter_set: number): Partial<Row> => ({
  ...ecdsa,
  algorithm: "ml-kem",
  phase: "encapsulate",
  implementation: "openssl",
  curve: null,
  key_bits: null,
  options: { parameter_set },
});
const rows = testRows({ ...ecdsa, latency_batch: 64 }, { ...ecdsa, implementation: "openssl" }, kem(512), kem(768), {
  algorithm: "rsa",
  curve: null,
  key_bits: 2048,
  operations_per_s: 1,
  throughput_per_s: 200,
});

const viewOf = (query = "") => resolveView(rows, phases, new URLSearchParams(query), catalogue, metrics);
const plotOf = (query = "") => toPlot(viewOf(query), { findings: [], open: () => undefined });

test("without a common phase, each has a panel with the rates of its own algorithms", () => {
  const plot = plotOf();
  expect(plot.y.title).toBe("Rate");
  expect(plot.panels.map(({ title, categories }) => [title, categories])).toEqual([
    ["sign", ["ECDSA, P-256"]],
    ["encapsulate", ["ML-KEM-512", "ML-KEM-768"]],
    ["encrypt", ["RSA, 2048 bits"]],
  ]);
  expect(allSeries(plot).flatMap(({ points }) => points)).toHaveLength(rows.length);
});

test("a batch's latency says so, and what has no latency is counted", () => {
  expect(plotOf("y=latency_p50_ns").panels[0]?.series.map(({ name }) => name)).toEqual([
    "tuned (whole batches)",
    "openssl",
  ]);
  const { caption } = headingOf(viewOf("y=latency_p50_ns"));
  expect(caption).toContain("tuned (batch of 64)");
  expect(caption).toContain("1 result of rsa");
});

test("bytes a second never share an axis with operations a second", () => {
  const plot = plotOf("y=throughput");
  expect([plot.y.title, allSeries(plot).flatMap(({ points }) => points.map(({ y }) => y))]).toEqual([
    "Throughput in bytes",
    [200],
  ]);
  expect(headingOf(viewOf("y=throughput")).caption).toContain("4 results of ecdsa, ml-kem");
});

test("a crowded chart of algorithms hides none of them for having another length", () => {
  const many = testRows(
    ...["a", "b", "c", "d", "e"].flatMap((implementation) =>
      [1, 2].map((threads) => ({ ...ecdsa, implementation, threads, message_length: 128 })),
    ),
    ...[1, 2].map((threads) => ({ ...kem(768), threads, message_length: 64 })),
  );
  const view = resolveView(many, phases, new URLSearchParams(), catalogue, metrics);
  expect(new Set(view.rows.map((row) => row.algorithm))).toEqual(new Set(["ecdsa", "ml-kem"]));
});

test("results without the x axis are counted, and not passed off as drawn", () => {
  const view = viewOf("x=parameter_set&y=time");
  expect(undrawn(view)).toHaveLength(3);
  expect(headingOf(view).caption).toContain("Not drawn, for want of a value: 3 results of ecdsa, rsa");
});

test("a program without a length gets no chart of throughput", () => {
  const program = testRows(...[1, 2].map((threads) => ({ algorithm: "mine", threads, throughput_per_s: null })));
  const view = resolveView(program, [testPhase("encrypt")], new URLSearchParams());
  expect(companionsOf(view).map(({ name }) => name)).toEqual(["time"]);
});

test("a length of one is in the singular", () => {
  const one = testRows({ ...ecdsa, message_length: 1 }, { ...ecdsa, message_length: 2 });
  const view = resolveView(one, phases, new URLSearchParams("x=implementation"), catalogue, metrics);
  const length = view.dimensions.filter(isLength);
  expect(one.map((row) => labelOf(row, length))).toEqual(["1 operation", "2 operations"]);
});
