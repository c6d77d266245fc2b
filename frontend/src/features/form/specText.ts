/** A spec as text to take elsewhere, and back. */
import { Document, isScalar, parse, visit } from "yaml";
import { API } from "@/shared/api/client";
import type { Spec } from "@/shared/api/types";
import { asList } from "./spec";

export function toYaml(spec: Spec): string {
  // The name first. YAML 1.1 is what the server reads: it takes a bare `no` or `1:30` for something other than text.
  const document = new Document({ name: spec.name, ...spec }, { version: "1.1", aliasDuplicateObjects: false });
  visit(document, { Seq: (_, list) => void (list.flow = list.items.every(isScalar)) });
  return document.toString({ flowCollectionPadding: false, lineWidth: 0, directives: false });
}

/** Throws an error whose message names the line. */
export function fromYaml(text: string): Spec {
  const parsed: unknown = parse(text, { logLevel: "error" });
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) {
    throw new Error("A spec is a list of fields, one a line, such as “algorithm: rsa”.");
  }
  // Refuses an alias to itself, which could not be sent.
  return JSON.parse(JSON.stringify(parsed)) as Spec;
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
        (value) => typeof value !== "object" && !(["tags", "machine"].includes(name) && String(value).includes(",")),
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
