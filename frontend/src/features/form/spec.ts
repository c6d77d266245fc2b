/** Reading and changing a spec axis by axis. A spec may come from typed YAML, so nothing about its shape is assumed. */
import type { Algorithm, Axis, Catalogue, Spec, Value } from "@/shared/api/types";

// Every other axis is one of the algorithm's options.
const COMMON_AXES = ["curve", "key_bits", "message_length", "threads", "processes", "implementation"];

export const isOption = (axis: Axis) => !COMMON_AXES.includes(axis.name);

export const commonAxes = (algorithm: Algorithm) =>
  COMMON_AXES.flatMap((name) => algorithm.axes.filter((axis) => axis.name === name));

/** The name by which the server blames it. */
export const fieldOf = (axis: Axis) => (isOption(axis) ? `options.${axis.name}` : axis.name);

export const asList = (value: unknown): unknown[] => (value == null ? [] : [value].flat());

/** The algorithm whose fields can show this spec. Several algorithms, or sweeps, take YAML. */
export function algorithmOf(spec: Spec, catalogue: Catalogue): Algorithm | undefined {
  const names = asList(spec.algorithm);
  return spec.sweeps || names.length !== 1 ? undefined : catalogue.algorithms.find(({ name }) => name === names[0]);
}

export function valuesOn(spec: Spec, axis: Axis): string[] {
  if (axis.name === "curve" && spec.curve == null) {
    // A size stands for the first curve that has it.
    return asList(spec.key_bits).map((bits) =>
      String(axis.choices?.find((choice) => choice.key_bits === bits)?.value ?? bits),
    );
  }
  return asList(isOption(axis) ? spec.options?.[axis.name] : spec[axis.name as keyof Spec]).map(String);
}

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

/** Keeps what the new algorithm accepts too. The name and the preset described the old one. */
export function withAlgorithm(spec: Spec, from: Algorithm, to: Algorithm): Spec {
  const bare = from.axes.reduce((rest, axis) => withValues(rest, axis, []), spec);
  const start = withFields(bare, { algorithm: to.name, name: undefined, preset: undefined, options: undefined });
  return to.axes.reduce((next, axis) => {
    const old = from.axes.find(({ name }) => name === axis.name);
    const sameMeaning = axis.name !== "message_length" || from.length_unit === to.length_unit;
    const kept = old && sameMeaning ? valuesOn(spec, old) : [];
    return withValues(
      next,
      axis,
      kept.filter((text) => axis.choices?.some((choice) => String(choice.value) === text) ?? true),
    );
  }, start);
}

export const withFields = (spec: Spec, fields: Record<string, unknown>): Spec => withoutEmpty({ ...spec, ...fields });

/** Anything else stays as typed, so that the server can say what is wrong with it. */
export const numberIfWhole = (text: string) => (/^\d{1,15}$/.test(text.trim()) ? Number(text) : text);

function withoutEmpty(fields: object) {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null && value !== ""));
}
