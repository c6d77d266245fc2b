import { expect, test } from "vitest";
import type { Algorithm, Axis } from "@/shared/api/types";
import { valuesOn, withAlgorithm, withValues } from "./spec";

const curve = {
  name: "curve",
  choices: [
    { value: "P-256", key_bits: 256 },
    { value: "secp256k1", key_bits: 256 },
  ],
} as Axis;
const crt = { name: "crt", choices: [{ value: true }, { value: false }] } as Axis;
const threads = { name: "threads", choices: null } as Axis;

test("a size shows as its usual curve, and choosing a curve replaces it", () => {
  expect(valuesOn({ key_bits: [256] }, curve)).toEqual(["P-256"]);
  expect(withValues({ key_bits: [256] }, curve, ["secp256k1"])).toEqual({ curve: "secp256k1" });
});

test("an option keeps its type, and leaves nothing behind when emptied", () => {
  const spec = withValues({}, crt, ["false"]);
  expect(spec).toEqual({ options: { crt: false } });
  expect(withValues(spec, crt, [])).toEqual({});
});

test("a bad number goes to the server as it was typed", () => {
  expect(withValues({}, threads, ["2", "1.5"])).toEqual({ threads: [2, "1.5"] });
});

test("another algorithm keeps only what it shares", () => {
  const from = { name: "ec", axes: [curve, threads] } as Algorithm;
  const to = { name: "rsa", axes: [threads, crt] } as Algorithm;
  const spec = { algorithm: "ec", name: "Curves", key_bits: 256, threads: [1, 2], rounds: 6 };
  expect(withAlgorithm(spec, from, to)).toEqual({ algorithm: "rsa", threads: [1, 2], rounds: 6 });
});
