import type { Row } from "@/shared/api/types";
import type { Heading } from "@/shared/charts/Figure";
import { isPresent, unique } from "@/shared/collections";
import {
  EXPERIMENT,
  IMPLEMENTATION,
  labelOf,
  PHASE,
  PROCESSES,
  THREADS,
  valuesOf,
  WORKERS,
} from "@/shared/results/dimensions";
import { statisticOf } from "@/shared/results/captions";
import { counted } from "@/shared/units";
import { ALL, FASTEST, OWN } from "./address";
import { workersOfBaselines } from "./lines";
import { undrawn, type View } from "./view";

export const ALWAYS_NAMED = ["algorithm", "curve", "key_bits", "parameter_set", "message_length", "implementation"];

/** What all of a chart's points have in common, and how they were measured. */
export function headingOf(view: View): Heading {
  const { rows, dimensions, filters, phase, measure, reference } = view;
  const [first] = rows;
  // A line against workers also has the run that it starts at, which these filters do not describe.
  const onAxis = view.chart === "lines" && view.x === WORKERS ? [THREADS, PROCESSES] : [];
  const filtered = filters.flatMap(({ dimension, chosen }) =>
    chosen === ALL || onAxis.includes(dimension) ? [] : dimension,
  );
  const shared = [
    ...dimensions.filter((one) => ALWAYS_NAMED.includes(one.name) || (filtered.includes(one) && one !== EXPERIMENT)),
    ...(phase.values.length > 1 ? [PHASE] : []),
  ].filter((one) => valuesOf(one, rows).length === 1 && rows.every((row) => one.of(row) !== null));
  const subject = first && labelOf(first, shared);

  const baselines = unique(rows.map((row) => row.baseline).filter(isPresent));
  const baseline = baselines.length === 1 ? baselines[0] : describeReference(reference, view.phaseRows);
  return {
    title: subject ? `${measure.title}: ${subject}` : measure.title,
    caption: [measure.hasBaseline && `Baseline: ${baseline}.`, statisticOf(rows), batchesOf(view), notDrawn(view)]
      .filter(Boolean)
      .join(" "),
  };
}

function batchesOf({ rows, measure }: View): string | null {
  const batched = rows.filter((row) => measure.qualifier?.(row));
  const named = unique(batched.map((row) => `${labelOf(row, [IMPLEMENTATION])} (${measure.qualifier?.(row)})`));
  return named.length > 0 ? `The time is that of a whole batch for ${named.join(", ")}.` : null;
}

/** A sentence on the measured cases that have no value on one of the chart's axes, so that they do not just vanish. */
function notDrawn(view: View): string | null {
  const lacking = undrawn(view);
  if (lacking.length === 0) return null;
  const algorithms = unique(lacking.map((row) => row.algorithm)).join(", ");
  const reasons = view.measure.hasBaseline ? unique(lacking.map((row) => row.not_compared).filter(isPresent)) : [];
  const why = reasons.length > 0 ? ` (${reasons.join("; ")})` : "";
  return `Not drawn, for want of a value: ${counted(lacking.length, "result")} of ${algorithms}${why}.`;
}

function describeReference(reference: string, rows: Row[]): string {
  const fewest = workersOfBaselines(rows);
  if (reference === OWN)
    return fewest.some((count) => count > 1)
      ? `own run with the fewest workers (${fewest.join(" or ")})`
      : "own serial run";
  if (reference.includes("=")) return `the matching case with ${reference}`;
  return reference === FASTEST ? "fastest serial run" : `${reference}, serial`;
}
