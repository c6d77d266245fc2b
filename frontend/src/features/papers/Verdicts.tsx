import { Text } from "@mantine/core";
import type { Verdict } from "@/shared/api/types";
import { Badge, type BadgeColour } from "@/shared/ui/Badge";

const VERDICTS: Record<Verdict, { label: string; colour: BadgeColour; meaning: string }> = {
  consistent: {
    label: "consistent",
    colour: "teal",
    meaning: "Inside our interval, widened by 10%, and the interval is narrow.",
  },
  inconclusive: {
    label: "inconclusive",
    colour: "gray",
    meaning: "Our interval is too wide to tell. Add rounds, or use a quieter machine.",
  },
  differs: {
    label: "differs",
    colour: "red",
    meaning: "Outside our interval. A result on other hardware does not refute a paper.",
  },
  "not-run": { label: "not run", colour: "gray", meaning: "This experiment has no interval for it." },
  "needs-more-cores": {
    label: "needs more cores",
    colour: "blue",
    meaning: "This machine has too few cores to test it.",
  },
  "above-hardware": {
    label: "above its hardware",
    colour: "yellow",
    meaning: "More than the paper's own machine allows.",
  },
  misprinted: { label: "misprinted", colour: "grape", meaning: "Shown as printed, with a note." },
};

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge color={VERDICTS[verdict].colour}>{VERDICTS[verdict].label}</Badge>;
}

export function VerdictCounts({ counts }: { counts: Record<string, number> }) {
  return (
    <div className="columns" role="list" aria-label="Verdicts" style={{ "--column": "8rem" } as React.CSSProperties}>
      {(Object.keys(VERDICTS) as Verdict[]).map((verdict) => (
        <div key={verdict} role="listitem">
          <Text fz="1.8rem" fw={700} lh={1.2} c={counts[verdict] ? undefined : "dimmed"}>
            {counts[verdict] ?? 0}
          </Text>
          <VerdictBadge verdict={verdict} />
          <Text size="xs" c="dimmed" mt={4}>
            {VERDICTS[verdict].meaning}
          </Text>
        </div>
      ))}
    </div>
  );
}
