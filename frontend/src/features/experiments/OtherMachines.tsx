import { Button, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { experimentQuery } from "@/shared/api/experiments";
import { type Experiment, hasEnded } from "@/shared/api/types";
import { compareLink, experimentLink } from "@/shared/results/links";
import { Section } from "@/shared/ui/Section";

const REFRESH_MS = 3000;

/** Leads to the rest of a spec that ran on several machines. */
export function OtherMachines({ experiment: { id, group } }: { experiment: Experiment }) {
  const unfinished = group.some(({ status }) => !hasEnded(status));
  // The page's events tell only of its own experiment.
  useQuery({ ...experimentQuery(id), enabled: group.length > 1 && unfinished, refetchInterval: REFRESH_MS });
  if (group.length < 2) return null;
  return (
    <Section>
      <Group gap="xs" role="navigation" aria-label="Machines of this spec">
        <Text size="sm">On {group.length} machines:</Text>
        {group.map((member) => (
          <Button
            key={member.id}
            size="xs"
            variant={member.id === id ? "light" : "default"}
            aria-current={member.id === id}
            component={Link}
            to={experimentLink(member.id)}
          >
            {member.machine}
            {member.status !== "finished" && ` (${member.status})`}
          </Button>
        ))}
        <Button size="xs" ml="auto" component={Link} to={compareLink(group)}>
          {unfinished ? "Compare so far" : "Compare them"}
        </Button>
      </Group>
    </Section>
  );
}
