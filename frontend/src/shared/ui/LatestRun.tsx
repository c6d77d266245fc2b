import { Anchor, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { useLatestOfPreset } from "@/shared/api/experiments";
import type { Experiment } from "@/shared/api/types";
import { useLiveExperiment } from "@/shared/api/useLiveExperiment";
import { experimentLink } from "@/shared/results/links";
import { formatDate } from "@/shared/units";
import { Loaded } from "./Loaded";
import { RunProgress } from "./RunProgress";
import { StatusBadge } from "./StatusBadge";

interface Props {
  preset: string;
  /** Draws the experiment, which is null if the preset has never run. */
  children: (experiment: Experiment | null) => ReactNode;
}

/** Follows the experiment in `?experiment=`, or else the one that stands for a preset, and says which it is. */
export function LatestRun({ preset, children }: Props) {
  const asked = useSearchParams()[0].get("experiment");
  const latest = useLatestOfPreset(preset);
  if (asked) return <Followed id={asked}>{children}</Followed>;
  return (
    <Loaded query={latest}>
      {({ shown, pending }) => {
        const id = shown ?? pending;
        return (
          <>
            {pending && pending !== id && <Rerun id={pending} />}
            {id ? <Followed id={id}>{children}</Followed> : children(null)}
          </>
        );
      }}
    </Loaded>
  );
}

/** A rerun's progress, above the results that it has not replaced yet. */
function Rerun({ id }: { id: string }) {
  const experiment = useLiveExperiment(id).data;
  return experiment && <RunProgress experiment={experiment} />;
}

function Followed({ id, children }: { id: string; children: Props["children"] }) {
  return (
    <Loaded query={useLiveExperiment(id)}>
      {(experiment) => (
        <>
          <Group gap="xs">
            <StatusBadge status={experiment.status} />
            <Text size="sm">
              From{" "}
              <Anchor component={Link} inherit to={experimentLink(id)}>
                {experiment.name}
              </Anchor>
              , {formatDate(experiment.created_at)}
              {experiment.machine && `, on ${experiment.machine.cpu_model}`}
            </Text>
          </Group>
          <RunProgress experiment={experiment} />
          {children(experiment)}
        </>
      )}
    </Loaded>
  );
}
