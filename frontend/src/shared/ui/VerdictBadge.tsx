import type { ExperimentSummary } from "@/shared/api/types";
import { Badge, type BadgeColour } from "./Badge";

type Verdict = NonNullable<ExperimentSummary["verdict"]>;

const COLOURS: Record<Verdict, BadgeColour> = {
  pass: "teal",
  calibrated: "blue",
  regression: "red",
  inconclusive: "yellow",
  error: "gray",
};

export const VERDICTS = Object.keys(COLOURS);

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge color={COLOURS[verdict]}>{verdict}</Badge>;
}
