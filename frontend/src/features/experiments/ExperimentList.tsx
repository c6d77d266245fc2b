import { Anchor, Button, Checkbox, Group, VisuallyHidden } from "@mantine/core";
import { useState } from "react";
import { Link, useSearchParams } from "react-router";
import { useRights } from "@/shared/api/session";
import type { ExperimentSummary } from "@/shared/api/types";
import { experimentLink } from "@/shared/results/links";
import { CommitName } from "@/shared/ui/CommitName";
import { type Column, DataTable } from "@/shared/ui/DataTable";
import { Empty } from "@/shared/ui/Empty";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { StatusBadge } from "@/shared/ui/StatusBadge";
import { VerdictBadge } from "@/shared/ui/VerdictBadge";
import { counted, formatDate, formatEstimate, formatPercent, NONE } from "@/shared/units";
import { EditDialog } from "./EditDialog";
import { ListFilters, searchIn } from "./ListFilters";
import { useExperimentList } from "./requests";
import { roundsOf } from "./rounds";
import { SelectionActions } from "./SelectionActions";
import { Tags } from "./Tags";

export function ExperimentList() {
  const [params] = useSearchParams();
  const search = searchIn(params);
  const list = useExperimentList(search);
  // In the order picked, and kept across searches, so that experiments found apart can be compared.
  const [picked, setPicked] = useState<ExperimentSummary[]>([]);
  const selected = picked.map((one) => list.data?.find(({ id }) => id === one.id) ?? one);
  const [editing, setEditing] = useState<string | null>(null);
  const { mayChange } = useRights();

  const columns: (Column<ExperimentSummary> | false)[] = [
    {
      title: <VisuallyHidden>Selected</VisuallyHidden>,
      cell: (one) => (
        <Checkbox
          aria-label={`Select ${one.name}`}
          checked={picked.some(({ id }) => id === one.id)}
          onChange={(event) =>
            setPicked(event.currentTarget.checked ? [...picked, one] : picked.filter(({ id }) => id !== one.id))
          }
        />
      ),
    },
    { title: "Name", cell: (one) => <Name experiment={one} /> },
    {
      title: "Status",
      cell: ({ id, status, verdict, waiting, runs_done, runs_total }) => (
        <div>
          {verdict ? (
            <Link to={`/gates/${id}`}>
              <VerdictBadge verdict={verdict} />
            </Link>
          ) : (
            <StatusBadge status={status} />
          )}
          {status === "running" && <div className="aside">{formatPercent(runs_done / runs_total)}</div>}
          {waiting && (
            <div className="aside">
              place {waiting.place}
              {!!waiting.wait_s && `, ${formatEstimate(waiting.wait_s, waiting.may_start_early)}`}
            </div>
          )}
        </div>
      ),
    },
    Boolean(list.data?.some(({ commit, branch }) => commit ?? branch)) && {
      title: "Commit",
      cell: ({ commit, commit_subject, branch }) => (
        <div style={{ minWidth: "10rem", overflowWrap: "anywhere" }}>
          {commit && <CommitName hash={commit} subject={commit_subject} />}
          <div className="aside">{branch}</div>
        </div>
      ),
    },
    { title: "Machine", cell: ({ machine }) => machine?.name ?? NONE },
    { title: "Created", numeric: true, cell: ({ created_at }) => formatDate(created_at) },
    {
      title: <VisuallyHidden>Actions</VisuallyHidden>,
      numeric: true,
      cell: (one) =>
        mayChange(one) && (
          <Button
            size="compact-xs"
            variant="default"
            aria-label={`Edit ${one.name}`}
            onClick={() => setEditing(one.id)}
          >
            Edit
          </Button>
        ),
    },
  ];

  return (
    <Section>
      <ListFilters />
      <Loaded query={list}>
        {(experiments) =>
          experiments.length === 0 ? (
            <NoExperiments filtered={Object.keys(search).length > 0} />
          ) : (
            <>
              <SelectionActions selected={selected} clear={() => setPicked([])} />
              <DataTable
                label="Experiments"
                columns={columns}
                rows={experiments}
                rowKey={({ id }) => id}
                pageSize={Infinity}
              />
            </>
          )
        }
      </Loaded>
      {list.hasNextPage && (
        <Button
          variant="default"
          mx="auto"
          disabled={list.isFetchingNextPage}
          onClick={() => void list.fetchNextPage()}
        >
          Show older
        </Button>
      )}
      {editing && <EditDialog id={editing} onClose={() => setEditing(null)} />}
    </Section>
  );
}

function Name({ experiment }: { experiment: ExperimentSummary }) {
  const { id, name, algorithms, case_count, submitted_by } = experiment;
  return (
    <div style={{ minWidth: "12rem", overflowWrap: "anywhere" }}>
      <Group gap={6}>
        <Anchor component={Link} to={experimentLink(id)} fw={600} inherit>
          {name}
        </Anchor>
        <Tags experiment={experiment} />
      </Group>
      <div className="aside">
        {[
          algorithms.join(", "),
          counted(case_count, "case"),
          roundsOf(experiment),
          submitted_by && `by ${submitted_by}`,
        ]
          .filter(Boolean)
          .join(" · ")}
      </div>
    </div>
  );
}

function NoExperiments({ filtered }: { filtered: boolean }) {
  const { isAdmin } = useRights();
  if (filtered) return <Empty title="No experiment matches">Try fewer words or filters.</Empty>;
  return (
    <Empty title="No experiments yet">
      <Anchor component={Link} to="/">
        Run a first one
      </Anchor>
      {isAdmin && ", import a file,"} or{" "}
      <Anchor component={Link} to="/papers">
        rerun a paper
      </Anchor>
      .
    </Empty>
  );
}
