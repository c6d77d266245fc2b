import { Button, Group, Progress, Text } from "@mantine/core";
import { useCancel } from "@/shared/api/experiments";
import { useRights } from "@/shared/api/session";
import { type Experiment, hasEnded } from "@/shared/api/types";
import { formatCount, formatEstimate } from "@/shared/units";
import { Problem } from "./Loaded";
import { Section } from "./Section";

/** How far an experiment has come, until it ends. Nothing here moves: an animation would take CPU time from it. */
export function RunProgress({ experiment }: { experiment: Experiment }) {
  const cancel = useCancel(experiment.id);
  const mayChange = useRights().mayChange(experiment);
  if (hasEnded(experiment.status)) return null;
  return (
    <Section>
      <Group wrap="nowrap" gap="lg">
        <div style={{ flex: 1 }}>
          <Text size="sm" mb={6}>
            {describe(experiment)}
          </Text>
          <Progress
            value={(100 * experiment.runs_done) / experiment.runs_total}
            transitionDuration={0}
            aria-label="Progress"
          />
        </div>
        {mayChange && (
          <Button variant="default" disabled={experiment.cancel_requested} onClick={() => cancel.mutate()}>
            Cancel
          </Button>
        )}
      </Group>
      <Problem error={cancel.error} />
    </Section>
  );
}

function describe(experiment: Experiment) {
  const { waiting, rounds, rounds_done, runs_done, runs_total, remaining_s, may_stop_early } = experiment;
  if (experiment.cancel_requested) return "Stopping. Finished rounds are kept.";
  if (waiting) {
    const wait = waiting.wait_s ? ` Expected wait: ${formatEstimate(waiting.wait_s, waiting.may_start_early)}.` : "";
    return `${waiting.place === 1 ? "Next" : `Place ${waiting.place}`} in line: ${waiting.explanation}.${wait}`;
  }
  const until = experiment.reaches_limit ? "until its time limit stops it" : "left";
  const left = remaining_s ? ` · ${formatEstimate(remaining_s, may_stop_early)} ${until}` : "";
  const round = Math.min(rounds_done + 1, rounds);
  return `Round ${round} of ${rounds} · ${formatCount(runs_done)} of ${formatCount(runs_total)} runs${left}`;
}
