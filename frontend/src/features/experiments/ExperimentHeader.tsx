import { Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { API } from "@/shared/api/client";
import { specToRepeat, useSubmit } from "@/shared/api/experiments";
import { useRights } from "@/shared/api/session";
import { type Experiment, hasEnded } from "@/shared/api/types";
import { experimentLink, experimentsQuery, trendLink } from "@/shared/results/links";
import { CommitName } from "@/shared/ui/CommitName";
import { ConfirmRun } from "@/shared/ui/ConfirmRun";
import { Problem } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";
import { StatusBadge } from "@/shared/ui/StatusBadge";
import { capitalised, counted, formatDate } from "@/shared/units";
import { OtherMachines } from "./OtherMachines";
import { roundsOf } from "./rounds";
import { Tags } from "./Tags";

export function ExperimentHeader({ experiment, report }: { experiment: Experiment; report: ReactNode }) {
  const { id, name, status, machine, error } = experiment;
  const [algorithm] = experiment.algorithms;
  const spec = specToRepeat(experiment);
  const navigate = useNavigate();
  const again = useSubmit((next) => void navigate(experimentLink(next.id)));
  const { maySubmit } = useRights();
  const facts = [
    counted(experiment.case_count, "case"),
    roundsOf(experiment, Boolean(spec?.precision)),
    machine && `${machine.name}, ${counted(machine.usable_cores, "core")}`,
    formatDate(experiment.created_at),
  ];
  const actions = hasEnded(status) && (
    <>
      {experiment.is_gate && (
        <Button component={Link} to={`/gates/${id}`}>
          The gate&apos;s verdict
        </Button>
      )}
      {spec && maySubmit && !experiment.is_gate && (
        <>
          <Button disabled={again.isPending} onClick={() => again.mutate(spec)}>
            Run again
          </Button>
          <Button variant="default" component={Link} to={`/?from=${id}`}>
            Edit and run again
          </Button>
        </>
      )}
      {experiment.commit && algorithm && (
        <Button variant="default" component={Link} to={trendLink(algorithm, id)}>
          Trend
        </Button>
      )}
      {experiment.runs_done > 0 && report}
      <Button variant="default" component="a" download href={`${API}/export?${experimentsQuery([id])}`}>
        Export
      </Button>
    </>
  );
  return (
    <>
      <PageTitle title={name} actions={actions}>
        <Group gap="xs">
          <span role="status">
            <StatusBadge status={status} />
          </span>
          <Tags experiment={experiment} />
          <span>{facts.filter(Boolean).join(" · ")}</span>
        </Group>
        {experiment.commit && (
          <Text size="sm" mt={6}>
            <CommitName hash={experiment.commit} subject={experiment.commit_subject} />
            {experiment.branch && ` on ${experiment.branch}`}
          </Text>
        )}
        {error && (
          <Text c="var(--mantine-color-error)" mt={6}>
            {capitalised(error)}
          </Text>
        )}
      </PageTitle>
      <OtherMachines experiment={experiment} />
      <Problem error={again.error} />
      <ConfirmRun question={again.question} />
    </>
  );
}
