import { expect, test } from "vitest";
import { speedBar } from "./speeds";

test("a tie between two losers is not worded as one with the baseline", () => {
  const rivals = [1, 0.99, 0.5, 0.49, 0.1].map((value, place) => ({
    name: "x",
    rank: 1 + place - (place % 2),
    tied: place < 4,
    speed: { value, low: 0.95 * value, high: 1.05 * value },
    notes: [],
    baseline: place === 0,
  }));
  expect(rivals.slice(1).map((one) => speedBar(one, rivals))).toMatchObject([
    { name: "1. x", tie: "tie", note: "" },
    { name: "3. x", tie: "tie at rank 3", note: "takes 2.00× as long" },
    { name: "3. x", tie: "tie at rank 3" },
    { name: "5. x", tie: undefined, note: "takes 10.0× as long" },
  ]);
});
