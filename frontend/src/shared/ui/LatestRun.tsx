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
  /** Given null where the preset has never run. */
  children: (experiment: Experiment | null) => ReactNode;
}

/** Follows the experiment in `?experiment=`, or else the latest that ran a preset, and says which it is. */
export function LatestRun({ preset, children }: Props) {
  const asked = useSearchParams()[0].get("experiment");
  const latest = useLatestOfPreset(preset);
  if (asked) return <Followed id={asked}>{children}</Followed>;
  return (
    <Loaded query={latest}>
      {(found) => (found ? <Followed id={found.id}>{children}</Followed> : children(null))}
    </Loaded>
  );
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
