import { Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { experimentQuery } from "@/shared/api/experiments";
import type { Machine } from "@/shared/api/types";
import { experimentLink } from "@/shared/results/links";
import { Badge, type BadgeColour } from "@/shared/ui/Badge";
import { Facts } from "@/shared/ui/Facts";
import { Section } from "@/shared/ui/Section";
import { counted, formatBuild, formatDate, formatHosts, formatLibraries, formatTopology } from "@/shared/units";

const STATES: Record<Machine["state"], { colour: BadgeColour; meaning?: string }> = {
  idle: { colour: "teal" },
  running: { colour: "blue" },
  blocked: { colour: "yellow", meaning: "Another worker holds its host, and is measuring or frozen." },
  offline: { colour: "red", meaning: "Its worker is not up." },
  imported: { colour: "gray", meaning: "Known only from imported results." },
};

export function MachineCard({ machine }: { machine: Machine }) {
  const { id, state, running, waiting, build, physical_cores, memory_mib, seen_at } = machine;
  const { colour, meaning } = STATES[state];
  return (
    <Section title={machine.name} actions={<Badge color={colour}>{state}</Badge>}>
      <Facts
        facts={{
          State: meaning,
          "Last seen": state === "offline" && seen_at && formatDate(seen_at),
          Running: running && <RunningNow id={running} />,
          Queue: state !== "imported" && (waiting > 0 ? link(`${waiting} waiting`, "status=queued") : "Empty"),
          Processor: machine.cpu_model,
          "Usable cores": `${machine.usable_cores}${physical_cores ? ` (the host has ${counted(physical_cores, "physical core")})` : ""}`,
          Topology: machine.topology && formatTopology(machine.topology),
          "MPI hosts": formatHosts(machine.mpi_hosts),
          Extensions: machine.cpu_extensions.join(", "),
          Memory: memory_mib && `${(memory_mib / 1024).toFixed(1)} GiB`,
          System: machine.system,
          Build: build && formatBuild(build),
          Libraries: build && formatLibraries(build),
          Id: id,
          Results: link("Its experiments", new URLSearchParams({ machine: id }).toString()),
        }}
      />
    </Section>
  );
}

const link = (text: string, filter: string) => (
  <Anchor component={Link} inherit to={`/experiments?${filter}`}>
    {text}
  </Anchor>
);

function RunningNow({ id }: { id: string }) {
  return (
    <Anchor component={Link} inherit to={experimentLink(id)}>
      {useQuery(experimentQuery(id)).data?.name ?? "An experiment"}
    </Anchor>
  );
}
