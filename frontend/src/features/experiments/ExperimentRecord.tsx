import { Anchor, Button, Group } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import { presetsQuery } from "@/shared/api/installation";
import { useRights } from "@/shared/api/session";
import type { Experiment } from "@/shared/api/types";
import { groupsOf } from "@/shared/collections";
import { ROLE_TITLES } from "@/shared/results/roles";
import { Facts } from "@/shared/ui/Facts";
import { LeftOutList } from "@/shared/ui/LeftOutList";
import { Section } from "@/shared/ui/Section";
import {
  counted,
  formatBuild,
  formatDate,
  formatDuration,
  formatHosts,
  formatLibraries,
  formatTopology,
} from "@/shared/units";
import { DeleteButton } from "./DeleteButton";
import { EditDialog } from "./EditDialog";

const METHODS: Record<Experiment["interleave"], string> = {
  runs: "interleave: runs. Each round runs every case whole, in random order",
  passes: "interleave: passes. The cases of a round are alive together, and take short turns",
  together: "interleave: together. The programs run at once on one CPU, and their CPU time is taken",
};

function precisionOf({ spec, precision_reached: reached }: Experiment) {
  const width = (fraction: number) => `±${Number((fraction * 100).toPrecision(3))}%`;
  return (
    spec?.precision && `${width(spec.precision)} asked for${reached === null ? "" : `, ${width(reached)} reached`}`
  );
}

function nodesOf({ slurm_jobs: jobs }: Experiment) {
  return jobs
    .map(({ id, nodes, first_round }) => `${nodes.join(", ")} (job ${id}, from round ${first_round})`)
    .join("; ");
}

function mappingOf({ mapping }: Experiment) {
  return groupsOf(mapping?.columns ?? [], ({ role }) => role)
    .map(([role, columns]) => {
      const titles = columns.map(({ title, unit }) => (unit ? `${title}, in ${unit}` : title));
      return `${ROLE_TITLES[role]}: ${titles.join("; ")}.`;
    })
    .join(" ");
}

/** Where and with what it was measured, and the user's own notes. */
export function ExperimentRecord({ experiment }: { experiment: Experiment }) {
  const { id, machine, build, started_at, finished_at, imported_at } = experiment;
  const navigate = useNavigate();
  const [editing, { open, close }] = useDisclosure();
  const presets = useQuery({ ...presetsQuery, enabled: experiment.preset !== null }).data;
  const preset = presets?.find(({ name, paper }) => paper && name === experiment.preset);
  const actions = useRights().mayChange(experiment) && (
    <Group gap="xs">
      <Button size="xs" variant="default" onClick={open}>
        Edit name, tags and notes
      </Button>
      <DeleteButton size="xs" experiments={[experiment]} onDeleted={() => void navigate("/experiments")} />
    </Group>
  );
  return (
    <Section title="Record" actions={actions}>
      <Facts
        facts={{
          Notes: experiment.notes,
          Paper: preset && (
            <Anchor component={Link} inherit to={`/papers/${preset.name}?experiment=${id}`}>
              Beside the published numbers: {preset.title}
            </Anchor>
          ),
          "Submitted by": experiment.submitted_by,
          Commit: experiment.commit,
          Branch: experiment.branch,
          "CI job": experiment.ci_url && (
            <Anchor inherit href={experiment.ci_url} rel="noreferrer">
              {experiment.ci_url}
            </Anchor>
          ),
          Machine:
            machine &&
            `${machine.name}: ${machine.cpu_model}, ${counted(machine.usable_cores, "usable core")}, ${machine.system}`,
          Topology: machine?.topology && formatTopology(machine.topology),
          "MPI hosts": machine && formatHosts(machine.mpi_hosts),
          "Slurm nodes": nodesOf(experiment),
          "CPU extensions": machine?.cpu_extensions.join(", "),
          Build: build && formatBuild(build),
          Libraries: build && formatLibraries(build),
          Method: experiment.paired ? METHODS[experiment.interleave] : "Imported timings, which were not interleaved",
          Columns: mappingOf(experiment),
          Precision: precisionOf(experiment),
          Seed: experiment.spec?.seed?.toString(),
          Created: formatDate(experiment.created_at),
          Took: started_at && finished_at && formatDuration((Date.parse(finished_at) - Date.parse(started_at)) / 1000),
          Imported: imported_at && formatDate(imported_at),
        }}
      />
      <LeftOutList leftOut={experiment.left_out} />
      {editing && <EditDialog id={id} onClose={close} />}
    </Section>
  );
}
