import { expect, test } from "vitest";
import { speedInWords } from "./words";

test.each([
  [{ value: 2, low: 1.5, high: 2.5, decided: true }, "2.00× as fast as it (1.50× to 2.50×)"],
  [{ value: 0.005, low: 0.004, high: 0.01, decided: true }, "takes 200× as long as it (100× to 250×)"],
  [{ value: 0.9, low: 0.8, high: 1.1, decided: false }, "cannot be told from it (0.800× to 1.10×)"],
  [{ value: 2, low: null, high: null, decided: false }, "too few rounds to tell from it"],
])("a speed of %j", (speed, words) => {
  expect(speedInWords({ ...speed, baseline: "it" })).toBe(words);
});
