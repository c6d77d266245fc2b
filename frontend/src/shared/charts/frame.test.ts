import { expect, test } from "vitest";
import { frameOf } from "./frame";
import type { Scale } from "./scales";

const y: Scale = { type: "linear", domain: [0, 2], ticks: [0, 1, 2] };

test("crowded numbers lose labels, and a logarithmic axis keeps them", () => {
  const labels = (type: Scale["type"]) =>
    frameOf({ title: "" }, { type, domain: [1, 1000], ticks: [1, 2, 4, 1000] }, y, 600, 300).xTicks.map(
      ({ label }) => label,
    );
  expect([labels("linear"), labels("log")]).toEqual([
    ["1", "1000"],
    ["1", "2", "4", "1000"],
  ]);
});

test("crowded names are slanted and all kept", () => {
  const categories = ["libsecp256k1", "brainpoolP512r1", "mof-right-to-left"];
  const frame = frameOf(
    { title: "", categories },
    { type: "linear", domain: [-0.5, 2.5], ticks: [0, 1, 2] },
    y,
    340,
    300,
  );
  expect([frame.slanted, frame.xTicks.length]).toEqual([true, 3]);
});
