import { expect, test } from "vitest";
import { testPhase } from "@/shared/results/testRows";
import { answerParams, questionOf, tabOf } from "./address";

const phases = [testPhase("sign"), testPhase("verify")];

test.each([
  ["", "answer"],
  ["case=2&in=sign", "answer"],
  ["y=time", "charts"],
  ["reference=fastest", "charts"],
  ["only.threads=2", "charts"],
  ["tab=answer&y=time", "answer"],
  ["tab=constructor", "answer"],
])("the address ?%s opens on %s", (search, tab) => {
  expect(tabOf(new URLSearchParams(search))).toBe(tab);
});

test("the answer follows the phase, the baseline and the filters, and none of the chart's layout", () => {
  const params = new URLSearchParams("phase=verify&reference=crt=true&only.curve=P-256&only.threads=*&y=time&x=curve");
  expect(questionOf(params, phases)).toEqual({ reference: "crt=true", phase: "verify", only: ["curve=P-256"] });
  const chart = answerParams(params, phases, "own");
  expect(["y", "x", "reference", "only.curve"].map((name) => chart.get(name))).toEqual([
    "speedup",
    "workers",
    "own",
    "P-256",
  ]);
});
