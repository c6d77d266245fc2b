import { expect, test } from "vitest";
import { toCommand, toCurl, toYaml } from "./specText";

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

test("YAML keeps text as text", () => {
  const spec = {
    threads: [1, 2],
    name: "no",
    notes: "one\nEND_OF_SPEC\u2028",
    options: { revision: ["0123456", "main"] },
    sweeps: [{ curve: "P-256", options: { crt: false } }],
  };
  expect(toYaml(spec).split("\n")).toEqual([
    'name: "no"',
    "threads: [1, 2]",
    String.raw`notes: "one\nEND_OF_SPEC\u2028"`,
    "options:",
    '  revision: ["0123456", main]',
    "sweeps:",
    "  - {curve: P-256, options: {crt: false}}",
    "",
  ]);
});
