import { useMemo } from "react";
import { type Experiment, hasEnded, type Row } from "@/shared/api/types";
import { WORKERS } from "@/shared/results/dimensions";
import { useFits } from "./requests";
import type { Context } from "./toPlot";
import { questionIn, type View } from "./view";

/** What a chart needs besides its rows. Fits wait for the last round. */
export function useChartContext(
  experiment: Experiment,
  view: View,
  open: (row: Row) => void,
  withFits: boolean,
): Context {
  const fitting = withFits && hasEnded(experiment.status) && view.choosable.includes(WORKERS);
  const findings = useFits(experiment.id, questionIn(view).phase, fitting);
  return useMemo(() => ({ findings, open }), [findings, open]);
}
