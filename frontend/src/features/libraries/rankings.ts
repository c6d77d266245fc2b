import type { Catalogue, Condition, Row } from "@/shared/api/types";
import { groupsOf, type NonEmpty } from "@/shared/collections";
import {
  algorithmOf,
  type Dimension,
  dimensionsOf,
  EXPERIMENT,
  IMPLEMENTATION,
  labelOf,
  PHASE,
  varying,
  WORKERS,
} from "@/shared/results/dimensions";

export interface Ranking {
  title: string;
  /** Fastest first. */
  rows: NonEmpty<Row>;
  missing: { implementation: string; reason: string }[];
}

/** One for each operation: the rows that differ in nothing but their implementation. */
export function rankings(rows: Row[], catalogue: Catalogue | undefined): Ranking[] {
  const dimensions = dimensionsOf(rows, catalogue).filter(
    (one) => ![IMPLEMENTATION, EXPERIMENT, WORKERS].includes(one),
  );
  const timed = rows.filter((row) => row.phase !== "keygen" && row.phase !== "overall");
  return groupsOf(timed, (row) => labelOf(row, dimensions)).flatMap(([, members]) => {
    const [first] = members;
    const [fastest, ...others] = members
      .filter((row) => row.median_ns !== null)
      .sort((a, b) => Number(a.median_ns) - Number(b.median_ns));
    if (!fastest) return [];
    const siblings = timed.filter((row) => row.algorithm === first.algorithm);
    const naming = new Set([
      ...dimensions.filter(({ name }) => name === "curve" || name === "key_bits"),
      ...varying(dimensions, siblings),
    ]);
    const algorithm = algorithmOf(first, catalogue);
    const details = labelOf(
      first,
      [...naming].filter((one) => one !== PHASE && one.name !== "message_length"),
    );
    const title = `${algorithm?.title ?? first.algorithm}${naming.has(PHASE) ? `, ${first.phase}` : ""}: ${details}`;
    return [{ title, rows: [fastest, ...others], missing: missingFrom(members, dimensions, catalogue) }];
  });
}

function missingFrom(
  members: NonEmpty<Row>,
  dimensions: Dimension[],
  catalogue: Catalogue | undefined,
): Ranking["missing"] {
  const algorithm = algorithmOf(members[0], catalogue);
  // An experiment from before an option existed ran at its default.
  const axes = Object.fromEntries([
    ...(algorithm?.axes ?? []).map((axis) => [axis.name, axis.default] as const),
    ...dimensions.map((one) => [one.name, one.of(members[0])] as const).filter(([, value]) => value !== null),
  ]);
  const choices = algorithm?.axes.find(({ name }) => name === IMPLEMENTATION.name)?.choices ?? [];
  return choices.flatMap(({ value, unavailable }) => {
    const row = members.find(({ implementation }) => implementation === value);
    if (row?.median_ns) return [];
    const wanted = { ...axes, implementation: value };
    const broken = algorithm?.rules.find((rule) => holds(rule.when, wanted) && !holds(rule.require, wanted));
    const reason = row
      ? (row.error ?? "not measured yet")
      : (broken?.reason ?? unavailable ?? "not in this experiment");
    return [{ implementation: String(value), reason }];
  });
}

function holds(condition: Condition, axes: Record<string, unknown>): boolean {
  return Object.entries(condition).every(([name, allowed]) => {
    const value = axes[name];
    if (Array.isArray(allowed)) return allowed.some((one) => one === value);
    return typeof value === "number" && value >= (allowed.min ?? -Infinity) && value <= (allowed.max ?? Infinity);
  });
}
