import { expect, test } from "vitest";
import { fromYaml, toCommand, toCurl, toYaml } from "./specText";

const oneLine = (command: string) => command.replaceAll(" \\\n  ", " ");

test("fields and options become flags", () => {
  const spec = { algorithm: "rsa", key_bits: [1024, 2048], options: { thread_start: "new", crt: [true, false] } };
  expect(oneLine(toCommand(spec))).toBe(
    "pkbench measure --algorithm rsa --key-bits 1024,2048 --thread-start new --crt true,false",
  );
});

test("a name is neither a command nor a flag", () => {
  expect(oneLine(toCommand({ name: "--it's $(id)" }))).toBe(`pkbench measure --name='--it'\\''s $(id)'`);
  expect(toCurl({ name: "it's" }, "http://localhost:8000")).toContain(`-d '{"name":"it'\\''s"}'`);
});

test.each([{ sweeps: [{ threads: 2 }] }, { preset: "anagreh" }, { tags: ["a,b"] }])(
  "%j goes on standard input",
  (spec) => {
    expect(toCommand(spec)).toBe(`pkbench measure - <<'END_OF_SPEC'\n${toYaml(spec)}END_OF_SPEC`);
  },
);

test("YAML keeps text as text, and comes back the same", () => {
  const spec = { name: "no", threads: [1, 2], notes: "one\nEND_OF_SPEC\n", sweeps: [{ options: { crt: false } }] };
  expect(toYaml(spec)).toMatch(/^name: "no"\nthreads: \[1, 2\]\n/);
  expect(toYaml(spec)).not.toMatch(/^END_OF_SPEC/m);
  expect(fromYaml(toYaml(spec))).toEqual(spec);
});

test.each(["", "- rsa", "threads: [1", "&a {options: *a}"])("%j is not a spec", (text) => {
  expect(() => fromYaml(text)).toThrow();
});
