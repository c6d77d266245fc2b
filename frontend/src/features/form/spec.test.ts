import { expect, test } from "vitest";
import type { Algorithm, Axis } from "@/shared/api/types";
import { typedNumbers, withAlgorithm, withLevels, withValues } from "./spec";

const curve = {
  name: "curve",
  choices: [
    { value: "P-256", key_bits: 256 },
    { value: "secp256k1", key_bits: 256 },
  ],
} as Axis;
const crt = { name: "crt", choices: [{ value: true }, { value: false }] } as Axis;
const threads = { name: "threads", choices: null } as Axis;

test("choosing a curve replaces a size", () => {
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
  const to = { name: "rsa", axes: [threads, crt], security_levels: [] } as unknown as Algorithm;
  const spec = { algorithm: "ec", name: "Curves", key_bits: 256, threads: [1, 2], rounds: 6 };
  expect(withAlgorithm(spec, from, to)).toEqual({ algorithm: "rsa", name: "Curves", threads: [1, 2], rounds: 6 });
});

test("a level replaces the size, and outlasts a change of algorithm with all of its implementations", () => {
  const choices = (absent: boolean) => ({ name: "implementation", choices: [{ value: "tuned", absent }] });
  const parameterSet = { name: "parameter_set", changes_key: true };
  const from = { name: "kem", axes: [parameterSet, choices(false)] } as Algorithm;
  const to = { name: "dsa", axes: [choices(true)], security_levels: [{ bits: 192 }] } as Algorithm;
  const spec = withLevels({ options: { parameter_set: 512 }, implementation: ["all", "tuned"] }, from, ["192"]);
  expect(spec).toEqual({ security_bits: 192, implementation: ["all", "tuned"] });
  expect(withAlgorithm(spec, from, to)).toEqual({ algorithm: "dsa", security_bits: 192, implementation: "all" });
});

test.each([
  ["1,024", ["1024"]],
  ["1,048,576", ["1048576"]],
  ["1,2,4", ["1", "2", "4"]],
  ["256,", ["256"]],
  ["1024,2048", ["1024", "2048"]],
  ["16,384", ["16,384"]],
])("%s is typed", (text, values) => {
  expect(typedNumbers(text)).toEqual(values);
});

test("the pieces of 512,1,024 reach the server as typed, so that it can refuse them", () => {
  expect(withValues({}, threads, typedNumbers("512,1,024"))).toEqual({ threads: [512, 1, "024"] });
});
