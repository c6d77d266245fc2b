import type { Contest, Row } from "@/shared/api/types";
import { isAlgorithm, isSize, labelOf } from "@/shared/results/dimensions";
import { ALL } from "./address";
import type { View } from "./view";

/**
 * The view for the one panel beside a contest's bars, narrowed to their phase and algorithms if not everything fits.
 */
export function besideBars(view: View, contest: Contest | undefined): View {
  if (!contest || !(view.facet || view.filters.some(({ chosen }) => chosen !== ALL))) return view;
  const kind = view.dimensions.filter((one) => isAlgorithm(one) || isSize(one));
  const inPhase = view.phaseRows.filter((row) => row.phase === contest.phase);
  const hasBar = (row: Row) => contest.standings.some((one) => one.case === row.case);
  const kinds = new Set(inPhase.filter(hasBar).map((row) => labelOf(row, kind)));
  const alike = inPhase.filter((row) => kinds.has(labelOf(row, kind)));
  const changes = alike.length < view.phaseRows.length && alike.some((row) => row.workers > 1);
  return changes ? { ...view.narrowedTo(alike), facet: null } : view;
}
