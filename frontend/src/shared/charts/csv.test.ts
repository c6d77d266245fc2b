import { expect, test } from "vitest";
import { toCsv } from "./csv";

test.each(["=1+1", "+1", "-1", "@SUM(A1)", " =1+1", "\t1"])("%j cannot run as a formula", (text) => {
  expect(toCsv([[text]])).toBe(`'${text}\r\n`);
});

test("numbers stay numbers, and separators stay inside their cell", () => {
  expect(toCsv([[-0.5, null, 'a "b", c', "x;=1+1"]])).toBe('-0.5,,"a ""b"", c","x;=1+1"\r\n');
});
