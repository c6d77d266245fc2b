import type { Heading } from "@/shared/charts/Figure";
import { isPresent, unique } from "@/shared/collections";
import { EXPERIMENT, labelOf, PHASE, valuesOf } from "@/shared/results/dimensions";
import { statisticOf } from "@/shared/results/captions";
import { ALL, FASTEST, OWN } from "./address";
import type { View } from "./view";

const ALWAYS_NAMED = ["algorithm", "curve", "key_bits", "message_length", "implementation"];

/** What all of a chart's points have in common, and how they were measured. */
export function headingOf({ rows, dimensions, filters, phase, measure, reference }: View): Heading {
  const [first] = rows;
  const filtered = filters.filter(({ chosen }) => chosen !== ALL).map(({ dimension }) => dimension);
  const shared = [
    ...dimensions.filter((one) => ALWAYS_NAMED.includes(one.name) || (filtered.includes(one) && one !== EXPERIMENT)),
    ...(phase.values.length > 1 ? [PHASE] : []),
  ].filter((one) => valuesOf(one, rows).length === 1 && rows.every((row) => one.of(row) !== null));
  const subject = first && labelOf(first, shared);

  const baselines = unique(rows.map((row) => row.baseline).filter(isPresent));
  const baseline = baselines.length === 1 ? baselines[0] : describeReference(reference);
  return {
    title: subject ? `${measure.title}: ${subject}` : measure.title,
    caption: [measure.hasBaseline && `Baseline: ${baseline}.`, statisticOf(rows)].filter(Boolean).join(" "),
  };
}

export function describeReference(reference: string): string {
  if (reference === OWN) return "own serial run";
  return reference === FASTEST ? "fastest serial run" : `${reference}, serial`;
}
