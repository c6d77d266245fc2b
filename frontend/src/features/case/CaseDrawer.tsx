import { Alert, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { measuredKey } from "@/shared/api/experiments";
import type { CaseDetail } from "@/shared/api/types";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { CodeBlock } from "@/shared/ui/CodeBlock";
import { DataTable } from "@/shared/ui/DataTable";
import { Dialog } from "@/shared/ui/Dialog";
import { Estimate } from "@/shared/ui/Estimate";
import { Facts } from "@/shared/ui/Facts";
import { Loaded } from "@/shared/ui/Loaded";
import { formatTime, NONE } from "@/shared/units";
import { CaseHistory } from "./CaseHistory";
import { samplesPlot } from "./toPlots";
import type { CaseAddress } from "./useOpenCase";

/** Everything behind one point: its samples, how it was launched and checked, and its history. */
export function CaseDrawer({ address, onClose }: { address: CaseAddress | null; onClose: () => void }) {
  return (
    address && (
      <Dialog side title={`Case ${address.number}`} onClose={onClose}>
        <Case {...address} />
      </Dialog>
    )
  );
}

function Case({ experimentId, number, phase }: CaseAddress) {
  const params = { path: { experiment_id: experimentId, number } };
  const detail = useQuery({
    queryKey: [...measuredKey(experimentId), "case", number],
    queryFn: () => body(api.GET("/api/v1/experiments/{experiment_id}/cases/{number}", { params })),
  });
  return (
    <Loaded query={detail}>
      {(data) => <Details detail={data} experimentId={experimentId} phase={phase ?? data.samples[0]?.phase} />}
    </Loaded>
  );
}

function Details({
  detail,
  experimentId,
  phase,
}: {
  detail: CaseDetail;
  experimentId: string;
  phase: string | undefined;
}) {
  const { launch, label } = detail;
  const samples = detail.samples.filter((sample) => sample.phase === phase);
  return (
    <Stack gap="lg">
      <Text fw={600}>{label}</Text>
      {detail.error && (
        <Alert color="red" title="This case failed">
          {detail.error}
        </Alert>
      )}
      {detail.warnings.map((warning) => (
        <Alert key={warning} color="yellow">
          {warning}
        </Alert>
      ))}
      <Facts
        facts={{
          Check: launch?.check ?? "Not checked",
          Kernel: detail.kernel,
          Library: detail.library,
          "Work done": detail.work,
          Binding: launch?.binding,
          Role: detail.added && "A baseline, added to the spec's own cases",
          Log: launch && !launch.stderr && "Nothing on standard error",
        }}
      />
      {launch && launch.ranks.length > 0 && <Placement ranks={launch.ranks} />}
      {launch?.stdout && <Code title="Output" code={launch.stdout} />}
      {launch?.stderr && <Code title="Log" code={launch.stderr} />}
      {phase && samples.length > 0 && (
        <>
          <PlotFigure
            title={`Samples in run order: ${phase}`}
            caption={`${label}. Each sample is a fresh process.`}
            height={180}
            plot={samplesPlot(samples)}
          />
          <Samples samples={samples} />
        </>
      )}
      {detail.shell_command && <Code title="Exact command" code={detail.shell_command} />}
      {phase && samples.length > 0 && (
        <CaseHistory experimentId={experimentId} number={detail.number} phase={phase} label={label} />
      )}
    </Stack>
  );
}

function Code({ title, code }: { title: string; code: string }) {
  return (
    <div>
      <Title order={3} mb={6}>
        {title}
      </Title>
      <CodeBlock label={title} code={code} />
    </div>
  );
}

function Placement({ ranks }: { ranks: NonNullable<CaseDetail["launch"]>["ranks"] }) {
  return (
    <DataTable
      label="Placement"
      rows={ranks.map((placed, rank) => ({ rank, ...placed }))}
      pageSize={8}
      columns={[
        { title: "Rank", cell: ({ rank }) => rank },
        { title: "Host", cell: ({ host }) => host },
        { title: "Threads", cell: ({ threads }) => threads },
        { title: "CPUs", cell: ({ cpus }) => cpus.join(", ") },
      ]}
    />
  );
}

function Samples({ samples }: { samples: CaseDetail["samples"] }) {
  const time = (ns: number | null) => (ns === null ? NONE : formatTime(ns));
  return (
    <DataTable
      label="Samples"
      rows={samples}
      pageSize={10}
      columns={[
        { title: "Round", numeric: true, cell: (sample) => sample.round },
        {
          title: "Wall time",
          numeric: true,
          cell: (sample) => <Estimate value={sample.wall_ns} format={formatTime} />,
        },
        { title: "CPU time", numeric: true, cell: (sample) => time(sample.cpu_ns) },
        { title: "Slowest thread", numeric: true, cell: (sample) => time(sample.slowest_thread_ns) },
        { title: "Start-up", numeric: true, cell: (sample) => time(sample.startup_ns) },
        { title: "Repetitions", numeric: true, cell: (sample) => sample.repetitions ?? NONE },
        { title: "Other load (cores)", numeric: true, cell: (sample) => sample.other_load?.toFixed(2) ?? NONE },
      ]}
    />
  );
}
