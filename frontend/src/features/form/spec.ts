/** Reading and changing a spec axis by axis. A spec may come from typed YAML, so nothing about its shape is assumed. */
import type { Algorithm, Axis, Catalogue, Spec, Value } from "@/shared/api/types";

// Every other axis is one of the algorithm's options.
const COMMON_AXES = ["curve", "key_bits", "message_length", "threads", "processes", "implementation"];

export const isOption = (axis: Axis) => !COMMON_AXES.includes(axis.name);

/** A curve, a number of bits, or an option such as a parameter set. */
export const isSize = ({ name, changes_key }: Axis) => changes_key || name === "curve" || name === "key_bits";

/** The axes after the size that most experiments set. */
export const commonAxes = (algorithm: Algorithm) =>
  COMMON_AXES.flatMap((name) => algorithm.axes.filter((axis) => axis.name === name && !isSize(axis)));

/** Among the implementations, it stands for every one that has the case. */
export const ALL = "all";

/** The name by which the server blames it. */
export const fieldOf = (axis: Axis) => (isOption(axis) ? `options.${axis.name}` : axis.name);

export const asList = (value: unknown): unknown[] => (value == null ? [] : [value].flat());

/** The algorithm whose fields can show this spec. Several algorithms, or sweeps, take YAML. */
export function algorithmOf(spec: Spec, catalogue: Catalogue): Algorithm | undefined {
  const names = asList(spec.algorithm);
  return spec.sweeps || names.length !== 1 ? undefined : catalogue.algorithms.find(({ name }) => name === names[0]);
}

export const valuesOn = (spec: Spec, axis: Axis): string[] =>
  asList(isOption(axis) ? spec.options?.[axis.name] : spec[axis.name as keyof Spec]).map(String);

export function withValues(spec: Spec, axis: Axis, texts: string[]): Spec {
  const values = texts.map(
    (text): Value =>
      axis.choices?.find((choice) => String(choice.value) === text)?.value ??
      (axis.pattern ? text : numberIfWhole(text)),
  );
  const value = values.length > 1 ? values : values[0];
  if (isOption(axis)) {
    const options = withoutEmpty({ ...spec.options, [axis.name]: value }) as Spec["options"] & object;
    return withFields(spec, { options: Object.keys(options).length > 0 ? options : undefined });
  }
  return withFields(spec, { ...(axis.name === "curve" && { key_bits: undefined }), [axis.name]: value });
}

/** Keeps what the new algorithm accepts too. The preset described the old one. */
export function withAlgorithm(spec: Spec, from: Algorithm, to: Algorithm): Spec {
  const bare = from.axes.reduce((rest, axis) => withValues(rest, axis, []), spec);
  const security_bits = to.security_levels.length > 0 ? spec.security_bits : undefined;
  const forPrograms = !to.registered && {
    count_instructions: undefined,
    ...(spec.interleave === "together" && { interleave: undefined }),
  };
  const start = withFields(bare, {
    algorithm: to.name,
    preset: undefined,
    options: undefined,
    security_bits,
    ...forPrograms,
  });
  return to.axes.reduce((next, axis) => {
    const old = from.axes.find(({ name }) => name === axis.name);
    const sameMeaning = axis.name !== "message_length" || from.length_unit === to.length_unit;
    const kept = old && sameMeaning ? valuesOn(spec, old) : [];
    return withValues(
      next,
      axis,
      kept.filter((text) => isOffered(text, axis)),
    );
  }, start);
}

function isOffered(text: string, { name, choices, min, max }: Axis): boolean {
  if (name === "implementation" && text === ALL) return true;
  if (choices) return choices.some(({ value, absent }) => String(value) === text && !absent);
  return !(Number(text) < (min ?? -Infinity) || Number(text) > (max ?? Infinity));
}

/** A size that is given would win over the level, so a level takes its place. */
export function withLevels(spec: Spec, algorithm: Algorithm, texts: string[]): Spec {
  const levels = texts.map(numberIfWhole);
  const sizes = levels.length > 0 ? algorithm.axes.filter(isSize) : [];
  const bare = sizes.reduce((rest, axis) => withValues(rest, axis, []), spec);
  return withFields(bare, { security_bits: levels.length > 1 ? levels : levels[0] });
}

export const withFields = (spec: Spec, fields: Record<string, unknown>): Spec => withoutEmpty({ ...spec, ...fields });

/** Anything else stays as typed, so that the server can say what is wrong with it: 024 may be the end of 1 024. */
export const numberIfWhole = (text: string) => (/^(0|[1-9]\d{0,14})$/.test(text.trim()) ? Number(text) : text);

/**
 * The values in what was typed into a list of numbers. Commas part them, except in 1,024. Whether 16,384 is one number
 * or two only its writer knows, so it stays as typed and the server asks.
 */
export function typedNumbers(text: string): string[] {
  if (!/^[1-9]\d{0,2}(,\d{3})+$/.test(text.replace(/,$/, ""))) return text.split(",").filter(Boolean);
  return [text.includes(",0") ? text.replaceAll(",", "") : text.replace(/,$/, "")];
}

function withoutEmpty(fields: object) {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null && value !== ""));
}
