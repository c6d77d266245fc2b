import { Alert, Anchor, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, body } from "@/shared/api/client";
import { experimentQuery, measuredKey } from "@/shared/api/experiments";
import { useMetrics } from "@/shared/api/installation";
import type { CaseDetail, Metric } from "@/shared/api/types";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { trendLink } from "@/shared/results/links";
import { batchOf, formatOf, numberIn } from "@/shared/results/metrics";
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
  const experiment = useQuery(experimentQuery(experimentId)).data;
  const metrics = useMetrics([experiment]).filter(({ name }) => samples.some((one) => numberIn(one, name) !== null));
  const constants = metrics.filter(({ summary }) => summary === "constant");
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
          "Plug-in digest": detail.plugin_digest,
          "Work done": detail.work,
          Binding: launch?.binding,
          ...Object.fromEntries(constants.map((metric) => [metric.title, textOf(samples[0] ?? {}, metric)])),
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
          <Samples samples={samples} metrics={metrics.filter((metric) => !constants.includes(metric))} />
        </>
      )}
      {detail.shell_command && <Code title="Exact command" code={detail.shell_command} />}
      {phase && samples.length > 0 && (
        <CaseHistory experimentId={experimentId} number={detail.number} phase={phase} label={label} />
      )}
      {samples.length > 0 && experiment?.machine && (
        <Anchor component={Link} size="sm" to={trendLink(detail.algorithm, experimentId)}>
          Its trend across commits and versions
        </Anchor>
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

function textOf(sample: object, metric: Metric): string {
  const [value, batch] = [numberIn(sample, metric.name), batchOf(sample, metric)];
  return value === null ? NONE : `${formatOf(metric)(value)}${batch ? ` (${batch})` : ""}`;
}

function Samples({ samples, metrics }: { samples: CaseDetail["samples"]; metrics: Metric[] }) {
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
        { title: "Repetitions", numeric: true, cell: (sample) => sample.repetitions ?? NONE },
        ...metrics.map((metric) => ({
          title: <span title={metric.help}>{metric.title}</span>,
          numeric: true,
          cell: (sample: object) => textOf(sample, metric),
        })),
      ]}
    />
  );
}
