/** A spec as text, to edit or to take elsewhere. Only the server reads it back. */
import { API } from "@/shared/api/client";
import type { Spec } from "@/shared/api/types";
import { asList } from "./spec";

const PLAIN_WORDS = /^(?!(y|n|yes|no|on|off|true|false|null)$)[a-z]([\w ./-]*\w)?$/i;
// JSON leaves these bare, and YAML refuses them or takes them for the end of a line.
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** The name first, then a line for each field, option and sweep. */
export function toYaml({ name, ...others }: Spec): string {
  const fields = Object.entries({ name, ...others }).filter(([, value]) => value !== undefined);
  return fields.map(([field, value]) => `${inline(field)}:${block(value)}\n`).join("");
}

const isMapping = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const pairs = (mapping: object) => Object.entries(mapping).map(([key, value]) => `${inline(key)}: ${inline(value)}`);

function block(value: unknown): string {
  const isSweeps = Array.isArray(value) && value.some(isMapping);
  const lines = isSweeps ? value.map((item) => `- ${inline(item)}`) : isMapping(value) ? pairs(value) : [];
  return lines.length > 0 ? lines.map((line) => `\n  ${line}`).join("") : ` ${inline(value)}`;
}

/** JSON is YAML already, so this only leaves out the quotes that a person would. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isMapping(value)) return `{${pairs(value).join(", ")}}`;
  if (typeof value === "string" && PLAIN_WORDS.test(value)) return value;
  return JSON.stringify(value).replace(UNPRINTABLE, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function toCommand(spec: Spec): string {
  const { options, ...fields } = spec;
  const flags = Object.entries({ ...fields, ...options }).map(([name, value]) => ({ name, values: asList(value) }));
  // `--preset` would load the preset, and a flag can hold neither a sweep nor a comma within a list.
  const fits = flags.every(
    ({ name, values }) =>
      name !== "preset" &&
      /^\w+$/.test(name) &&
      values.every(
        (value) => typeof value !== "object" && (["name", "notes"].includes(name) || !String(value).includes(",")),
      ),
  );
  if (!fits) return `pkbench measure - <<'END_OF_SPEC'\n${toYaml(spec)}END_OF_SPEC`;
  const words = flags.map(({ name, values }) => {
    const text = values.join(",");
    return `--${name.replaceAll("_", "-")}${text.startsWith("-") ? "=" : " "}${quoted(text)}`;
  });
  return ["pkbench measure", ...words].join(" \\\n  ");
}

export function toCurl(spec: Spec, origin: string, needsToken = false): string {
  const words = [
    `curl ${quoted(`${origin}${API}/experiments`)}`,
    ...(needsToken ? ['-H "Authorization: Bearer $PKBENCH_TOKEN"'] : []),
    "-H 'Content-Type: application/json'",
    `-d ${quoted(JSON.stringify(spec))}`,
  ];
  return words.join(" \\\n  ");
}

function quoted(word: string): string {
  return /^[\w,./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
