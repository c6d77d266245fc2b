import { Alert, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { API } from "@/shared/api/client";
import { experimentLink } from "@/shared/results/links";
import { CodeBlock } from "@/shared/ui/CodeBlock";
import { DataTable } from "@/shared/ui/DataTable";
import { Estimate } from "@/shared/ui/Estimate";
import { Facts } from "@/shared/ui/Facts";
import { PageTitle } from "@/shared/ui/PageTitle";
import { Section } from "@/shared/ui/Section";
import { VerdictBadge } from "@/shared/ui/VerdictBadge";
import { formatCount, formatRatio, formatTime } from "@/shared/units";
import type { Check, Gate } from "./useGate";

export function GateTitle({ gate }: { gate: Gate }) {
  const download = (label: string, file: string) => (
    <Button variant="default" component="a" download href={`${API}/gates/${gate.id}/${file}`}>
      {label}
    </Button>
  );
  const actions = (
    <>
      <Button variant="default" component={Link} to={experimentLink(gate.id)}>
        Explore the timings
      </Button>
      {download("Markdown", "summary.md")}
      {download("JUnit XML", "junit.xml")}
    </>
  );
  return (
    <PageTitle title={`Gate: ${gate.experiment.name}`} actions={actions}>
      <Group gap="xs" role="status">
        {gate.verdict && <VerdictBadge verdict={gate.verdict} />}
        <span>{gate.sentence}</span>
      </Group>
    </PageTitle>
  );
}

export function GateOutcome({ gate }: { gate: Gate }) {
  const { base_experiment: stored } = gate;
  return (
    <>
      {gate.cautions.map((caution) => (
        <Alert key={caution} color="yellow">
          {caution}
        </Alert>
      ))}
      {gate.checks.length > 0 && <Checks gate={gate} />}
      {gate.log && (
        <Section title="Log">
          <CodeBlock label="Log" code={gate.log} />
        </Section>
      )}
      <Section title="What was compared">
        <Facts
          facts={{
            Base: stored ? (
              <Link to={experimentLink(stored)}>A stored experiment, unpaired</Link>
            ) : (
              side(gate.base, gate.base_version)
            ),
            Head: side(gate.head, gate.head_version),
            "Decided on": gate.quantity,
            Margin: gate.calibrate
              ? "None: the same code runs on both sides, to find one"
              : `${Number((100 * gate.margin).toPrecision(4))}%`,
            Rounds: gate.rounds > 0 && gate.rounds,
          }}
        />
      </Section>
    </>
  );
}

function side(revision: string | null, version: string | null) {
  return revision && version && revision !== version ? `${revision} (${version})` : (revision ?? version);
}

const amount = (instructions: Check["base_instructions"], ns: number) =>
  instructions ? formatCount(Math.round(instructions)) : formatTime(ns);

const HEADINGS = { "wall time": "Time", "CPU time": "CPU time", instructions: "Instructions" };

function Checks({ gate: { checks, quantity = "wall time" } }: { gate: Gate }) {
  return (
    <Section title="Checks, worst first">
      <Text size="sm" c="dimmed">
        Each ratio is head over base, with its 95% interval, so above 1 is worse. A check on scaling first divides each
        side by its own serial run.
      </Text>
      <DataTable
        label="Checks"
        rows={checks}
        columns={[
          checks.some(({ verdict }) => verdict) && {
            title: "Verdict",
            cell: ({ verdict }) => verdict && <VerdictBadge verdict={verdict} />,
          },
          { title: "Case", cell: (check) => check.label },
          {
            title: "Head over base",
            numeric: true,
            cell: (check) => (
              <Estimate value={check.ratio} low={check.ratio_low} high={check.ratio_high} format={formatRatio} />
            ),
          },
          { title: "Phase", cell: (check) => check.phase },
          { title: "Check", cell: (check) => (quantity === "CPU time" ? quantity : check.kind) },
          {
            title: `${HEADINGS[quantity]} of base`,
            numeric: true,
            cell: (check) => amount(check.base_instructions, check.base_ns),
          },
          {
            title: `${HEADINGS[quantity]} of head`,
            numeric: true,
            cell: (check) => amount(check.head_instructions, check.head_ns),
          },
        ]}
      />
    </Section>
  );
}
