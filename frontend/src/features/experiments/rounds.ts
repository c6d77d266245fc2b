import { type ExperimentSummary, hasEnded } from "@/shared/api/types";
import { counted } from "@/shared/units";

/** The planned rounds until it ends, and then those that it finished. */
export function roundsOf({ status, rounds, rounds_done }: ExperimentSummary, planIsLimit = false): string {
  if (hasEnded(status)) return counted(rounds_done, "round");
  return `${planIsLimit ? "up to " : ""}${counted(rounds, "round")}`;
}
