import { expect, test } from "vitest";
import type { TableMapping } from "@/shared/api/types";
import { answered, withRole } from "./choices";

const roles = { p: "setting", a_s: "time", b_s: "time", c_s: "measurement" };
const mapping = { columns: Object.entries(roles).map(([title, role]) => ({ title, role })) } as TableMapping;

test("a column has only its latest role", () => {
  const choices = withRole({ axes: ["p"], threads: "p" }, mapping, "p", "processes");
  expect(choices).toEqual({ axes: [], processes: "p" });
});

test("changing one time keeps the other suggested ones", () => {
  expect(withRole({}, mapping, "c_s", "time").time).toEqual(["a_s", "b_s", "c_s"]);
  expect(withRole({}, mapping, "a_s", "ignored")).toEqual({ time: ["b_s"], ignore: ["a_s"] });
});

test("an answer sets a parameter, or names exactly its times", () => {
  expect(answered({}, mapping, { parameter: "scaling", values: ["weak"] })).toEqual({ scaling: "weak" });
  expect(answered({}, mapping, { parameter: "time", values: ["b_s", "c_s"] }).time).toEqual(["b_s", "c_s"]);
});
