import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { useRights } from "@/shared/api/session";
import { type CommitJob, hasEnded } from "@/shared/api/types";
import { experimentLink, trendLink } from "@/shared/results/links";
import { CommitName } from "@/shared/ui/CommitName";
import { DataTable } from "@/shared/ui/DataTable";
import { Estimate } from "@/shared/ui/Estimate";
import { Problem } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { StatusBadge } from "@/shared/ui/StatusBadge";
import { capitalised, counted, formatDate, formatRatio, shortCommit } from "@/shared/units";
import { useCancel, useCommitJobs } from "./requests";

const MOST_ENDED = 5;

/** The latest tracks and bisections, of one program or of all. */
export function CommitJobs({ program }: { program?: string }) {
  const jobs = useCommitJobs(program).filter(({ status }, place) => place < MOST_ENDED || !hasEnded(status));
  if (jobs.length === 0) return null;
  return (
    <div id="commit-jobs">
      <Section title="Tracks and bisections">
        {jobs.map((job) => (
          <Job key={job.id} job={job} named={!program} />
        ))}
      </Section>
    </div>
  );
}

function Job({ job, named }: { job: CommitJob; named: boolean }) {
  const cancel = useCancel();
  const { mayChange } = useRights();
  const { status, found, conclusion, error } = job;
  return (
    <Stack gap={4} role="group" aria-label={job.title}>
      <Group gap="xs">
        <StatusBadge status={status} />
        <Text fw={600} size="sm">
          {job.title}{" "}
          {named && (
            <Anchor component={Link} to={trendLink(job.program)} inherit>
              {job.program}
            </Anchor>
          )}
        </Text>
        <span className="aside">
          {job.machine} · {formatDate(job.created_at)}
        </span>
        {!hasEnded(status) && mayChange(job) && (
          <Button size="compact-xs" variant="default" onClick={() => cancel.mutate(job.id)}>
            Cancel
          </Button>
        )}
      </Group>
      {found && (
        <Text>
          <CommitName {...found} />
        </Text>
      )}
      <Text size="sm">{capitalised(conclusion?.sentence ?? error ?? progressOf(job))}</Text>
      <Problem error={cancel.error} />
      {job.steps.length > 0 && <Steps job={job} />}
    </Stack>
  );
}

function progressOf({ status, worker_online, machine, commit_count, step_count }: CommitJob): string {
  if (hasEnded(status)) return "";
  if (!worker_online) return `It goes on when a worker is up on ${machine}.`;
  if (commit_count === null) return `It starts when ${machine} is free to read the repository.`;
  return `Step ${step_count}, in a range of ${counted(commit_count, "commit")}.`;
}

function Steps({ job: { kind, steps, step_count } }: { job: CommitJob }) {
  return (
    <details>
      <summary>
        {steps.length < step_count && `The latest ${steps.length} of `}
        {counted(step_count, "step")}
      </summary>
      <DataTable
        label="Steps"
        rows={steps}
        pageSize={12}
        columns={[
          { title: "Commit", cell: ({ head }) => <CommitName {...head} /> },
          { title: "Against", cell: ({ base }) => <code>{shortCommit(base.hash)}</code> },
          kind === "bisect" && {
            title: "Ratio",
            numeric: true,
            cell: ({ check }) => (
              <Estimate value={check?.ratio} low={check?.ratio_low} high={check?.ratio_high} format={formatRatio} />
            ),
          },
          {
            title: "Outcome",
            cell: ({ experiment_id: id, outcome, error }) => (
              <>
                <Anchor component={Link} to={kind === "bisect" ? `/gates/${id}` : experimentLink(id)} inherit>
                  {outcome?.replace("-", " ") ?? "not ended"}
                </Anchor>
                <div className="aside">{error}</div>
              </>
            ),
          },
        ]}
      />
    </details>
  );
}
