import { Alert, Group, NativeSelect, SegmentedControl, Switch, Text } from "@mantine/core";
import { memo } from "react";
import type { Paper, PublishedFigure, Reproduction as Reproduced } from "@/shared/api/types";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { groupsOf, type NonEmpty, unique } from "@/shared/collections";
import { FlagAdvice } from "@/shared/ui/Flags";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { counted } from "@/shared/units";
import { useUrlState } from "@/shared/useUrlState";
import { FiguresTable } from "./FiguresTable";
import { METRICS, toPlot } from "./toPlot";
import { useReproduction } from "./useReproduction";
import { VerdictCounts } from "./Verdicts";

interface Props {
  name: string;
  paper: Paper;
  experimentId: string | undefined;
}

/** A paper's tables, one at a time, with our numbers beside the published ones. */
export const Reproduction = memo(function Reproduction({ name, paper, experimentId }: Props) {
  return (
    <Loaded query={useReproduction(name, experimentId)}>
      {(reproduced) => (
        <>
          <Section title="Verdicts on the published ratios">
            <Text size="sm">
              <b>Its claim:</b> {paper.claim}
              {!experimentId && " It has not been run here yet."}
            </Text>
            <VerdictCounts counts={reproduced.verdict_counts} />
            {reproduced.figures.some(({ metric }) => metric === "efficiency") && (
              <Text size="xs" c="dimmed">
                A speedup and its efficiency are one measurement, and count once.
              </Text>
            )}
            <FlagAdvice flags={flagsOf(reproduced.figures)} />
          </Section>
          <Tables paper={paper} reproduced={reproduced} />
        </>
      )}
    </Loaded>
  );
});

const flagsOf = (figures: PublishedFigure[]) => unique(figures.flatMap((figure) => figure.flags));
const hasOurs = (figures: PublishedFigure[]) => figures.some((figure) => figure.ours);
const ratiosFirst = (figures: PublishedFigure[]) =>
  Object.keys(METRICS).filter((metric) => figures.some((figure) => figure.metric === metric));

function Tables({ paper, reproduced: { figures, experiment } }: { paper: Paper; reproduced: Reproduced }) {
  const [params, change] = useUrlState();
  const tables = groupsOf(figures, (figure) => figure.table);
  const judged = (own: PublishedFigure[]) => own.filter((figure) => figure.verdict);
  const chosen =
    tables.find(([table]) => table === params.get("table")) ??
    tables.find(([, own]) => hasOurs(judged(own))) ??
    tables.find(([, own]) => judged(own).length > 0) ??
    tables[0];
  if (!chosen) return null;
  const [table, ofTable] = chosen;
  const metrics = ratiosFirst(ofTable);
  const metric = metrics.find((one) => one === params.get("metric")) ?? metrics[0];
  const shown = ofTable.filter((figure) => figure.metric === metric) as NonEmpty<PublishedFigure>;
  const bySlowestThread = paper.slowest_thread_timer && params.has("timer");
  const phases = unique(shown.map((figure) => figure.phase)).join(", ");

  const timer = bySlowestThread ? "by the slowest thread's own time, which is not a real speedup" : "by wall time";
  const machine = experiment?.machine
    ? ` on ${experiment.machine.name} (${counted(experiment.machine.usable_cores, "core")})`
    : "";
  const flags = flagsOf(shown);
  const caption = [
    `Hollow: as printed in ${paper.citation} Its machine: ${paper.hardware}.`,
    hasOurs(shown)
      ? `Filled: ours${machine}, ${timer}; medians with 95% intervals.`
      : "We have not measured these cases.",
    metric === "time"
      ? "Times from different hardware are shown and not judged."
      : "Each ratio is against the serial run that the paper uses.",
    ...(flags.length > 0 ? [`Flags: ${flags.join(", ")}.`] : []),
  ].join(" ");

  return (
    <Section>
      <Group align="end">
        <NativeSelect
          label="Table in the paper"
          value={table}
          onChange={(event) => change({ table: event.currentTarget.value })}
          data={tables.map(([value, own]) => ({
            value,
            label: `Table ${value}${experiment && !hasOurs(own) ? " (not run)" : ""}`,
          }))}
        />
        {metrics.length > 1 && (
          <SegmentedControl
            aria-label="Measure"
            value={metric}
            onChange={(value) => change({ metric: value })}
            data={Object.entries(METRICS)
              .filter(([value]) => metrics.includes(value))
              .map(([value, { title }]) => ({ value, label: title }))}
          />
        )}
        {paper.slowest_thread_timer && (
          <Switch
            mb={8}
            label="Use the paper's timer"
            checked={bySlowestThread}
            onChange={() => change({ timer: bySlowestThread ? null : "slowest-thread" })}
          />
        )}
      </Group>
      {bySlowestThread && (
        <Alert color="yellow" role="note">
          These are the same runs, timed as the paper does: by the slowest thread&apos;s own time. That leaves out the
          time a thread waits to start, so it can exceed what the cores allow. Verdicts always use wall time.
        </Alert>
      )}
      <PlotFigure
        title={`Table ${table}: ${metric} (${phases})`}
        caption={caption}
        plot={toPlot(shown, paper.x_title, bySlowestThread)}
      />
      <FiguresTable
        key={`${table} ${metric}`}
        figures={shown}
        xTitle={paper.x_title}
        bySlowestThread={bySlowestThread}
        experimentId={experiment?.id}
      />
    </Section>
  );
}
