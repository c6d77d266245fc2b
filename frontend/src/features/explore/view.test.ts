import { expect, test } from "vitest";
import type { Row } from "@/shared/api/types";
import { testPhase, testRows } from "@/shared/results/testRows";
import { resolveView } from "./view";

const viewOf = (rows: Row[], query = "") =>
  resolveView(
    rows,
    [testPhase("keygen", { serial: true }), testPhase("encrypt"), testPhase("decrypt")],
    new URLSearchParams(query),
  );
const grid = testRows(
  ...["P-192", "P-256", "P-384"].flatMap((curve) =>
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].flatMap((message_length) =>
      [1, 2].map((threads) => ({ curve, message_length, threads })),
    ),
  ),
);

test("it opens on speedup against workers, and not on key generation", () => {
  const view = viewOf(testRows({}, { threads: 2 }));
  expect([view.measure.name, view.x.name, view.phase.chosen]).toEqual(["speedup", "workers", "encrypt"]);
});

test("without parallel cases it opens on time", () => {
  const view = viewOf(testRows({}, { implementation: "openssl" }));
  expect([view.measure.name, view.x.name]).toEqual(["time", "implementation"]);
});

test("a crowded grid gets panels, and then a filter that can be lifted", () => {
  const view = viewOf(grid);
  expect(view.facet?.name).toBe("curve");
  expect(view.rows.map((row) => row.message_length)).toEqual(Array(6).fill(10));
  expect(viewOf(grid, "only.message_length=*").rows).toHaveLength(grid.length);
});

test("the layout holds still while the timings arrive", () => {
  const early = viewOf(grid.map((row, index) => (index > 0 ? { ...row, median_ns: null } : row)));
  expect([early.facet?.name, early.filters.map(({ chosen }) => chosen)]).toEqual(["curve", ["*", "10", "*"]]);
});

test("the address wins, and what it gets wrong is ignored", () => {
  const view = viewOf(grid, "x=message_length&y=cpu&colour=threads&facet=bogus&only.curve=P-384&logy=1&phase=bogus");
  expect([view.x.name, view.measure.name, view.colour?.name, view.logY]).toEqual([
    "message_length",
    "cpu",
    "threads",
    true,
  ]);
  expect(new Set(view.rows.map((row) => row.curve))).toEqual(new Set(["P-384"]));
});

test("laying out the phases asks for all of them", () => {
  const view = viewOf(testRows({}), "facet=phase");
  expect([view.facet?.name, view.phase.chosen]).toEqual(["phase", "*"]);
});
