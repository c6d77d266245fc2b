import { expect, test } from "vitest";
import type { Catalogue } from "@/shared/api/types";
import { testRows } from "@/shared/results/testRows";
import { rankings } from "./rankings";

const choices = [
  { value: "tuned" },
  { value: "openssl" },
  { value: "sodium" },
  { value: "vector", unavailable: "needs AVX-512" },
];
const rule = {
  when: { implementation: ["sodium"] },
  require: { key_bits: { min: null, max: 255 } },
  reason: "too large",
};
const algorithm = { name: "ec-elgamal", title: "ElGamal", axes: [{ name: "implementation", choices }], rules: [rule] };
const catalogue = { algorithms: [algorithm] } as unknown as Catalogue;

test("each operation is ranked by itself, and ours can lose", () => {
  const rows = testRows(
    { median_ns: 10 },
    { implementation: "openssl", median_ns: 20 },
    { phase: "decrypt", median_ns: 40 },
    { phase: "decrypt", implementation: "openssl", median_ns: 30 },
  );
  expect(rankings(rows, catalogue).map(({ title, rows }) => [title, ...rows.map((row) => row.implementation)])).toEqual(
    [
      ["ElGamal, encrypt: P-256", "tuned", "openssl"],
      ["ElGamal, decrypt: P-256", "openssl", "tuned"],
    ],
  );
});

test("every missing implementation has its reason", () => {
  const rows = testRows({}, { implementation: "openssl", median_ns: null, error: "crashed" });
  expect(rankings(rows, catalogue)[0]?.missing.map(({ reason }) => reason)).toEqual([
    "crashed",
    "too large",
    "needs AVX-512",
  ]);
});
