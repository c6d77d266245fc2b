import type { Contest, Row } from "@/shared/api/types";
import { isAlgorithm, isSize, labelOf } from "@/shared/results/dimensions";
import { ALL } from "./address";
import type { View } from "./view";

/** Beside the bars there is room for one panel. Where that cannot hold everything, it is about what the bars are. */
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
