import { Button, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { memo, useMemo } from "react";
import { API } from "@/shared/api/client";
import { resultsQuery } from "@/shared/api/experiments";
import { useCatalogue, useMetrics } from "@/shared/api/installation";
import { type Experiment, hasEnded, type Metric, type Phase, type Row } from "@/shared/api/types";
import { spansWidely } from "@/shared/charts/scales";
import { groupsOf, type NonEmpty, unique } from "@/shared/collections";
import { Empty } from "@/shared/ui/Empty";
import { FlagAdvice } from "@/shared/ui/Flags";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { useUrlState } from "@/shared/useUrlState";
import { wantedRows } from "./address";
import { Cautions } from "./Cautions";
import "./explore.css";
import { Findings } from "./Findings";
import { ResultsTable } from "./ResultsTable";
import { SizesTable } from "./SizesTable";
import { useFindings } from "./useFindings";
import { companionsOf, resolveView } from "./view";
import { ViewControls } from "./ViewControls";
import { ViewFigure } from "./ViewFigure";

const MOST_PANELS_WITH_COMPANIONS = 4;
const NO_METRICS: Metric[] = [];

interface Props {
  experiments: NonEmpty<Experiment>;
  open: (row: Row) => void;
}

/** The chart of one experiment with its findings and table, or the overlay of several. The view is in the address. */
export function Explorer({ experiments, open }: Props) {
  const [params] = useUrlState();
  const phases = experiments.length === 1 ? experiments[0].phase_records : phasesOf(experiments);
  const results = useQuery(resultsQuery(experiments, wantedRows(params, phases)));
  const [{ id, status }] = experiments;
  const ended = hasEnded(status);
  return (
    <Loaded query={results}>
      {(rows) => (
        <Explored rows={rows} phases={phases} id={id} alone={experiments.length === 1} ended={ended} open={open} />
      )}
    </Loaded>
  );
}

/** A phase is common to several experiments if it is common in each. */
const phasesOf = (experiments: Experiment[]) =>
  groupsOf(
    experiments.flatMap((one) => one.phase_records),
    ({ name }) => name,
  ).map(([, same]) => ({ ...same[0], common: same.filter(({ common }) => common).length === experiments.length }));

interface ExploredProps {
  rows: Row[];
  phases: Phase[];
  id: string;
  alone: boolean;
  ended: boolean;
  open: (row: Row) => void;
}

// Progress arrives several times a second, and must not redraw the charts.
const Explored = memo(function Explored({ rows, phases, id, alone, ended, open }: ExploredProps) {
  const [params, change] = useUrlState();
  const catalogue = useCatalogue().data;
  const metrics = useMetrics().data ?? NO_METRICS;
  const view = useMemo(
    () => resolveView(rows, phases, params, catalogue, metrics),
    [rows, phases, params, catalogue, metrics],
  );
  // Conclusions wait for the last round.
  const findings = useFindings(id, view.phase.chosen, alone && ended);
  // Findings without a fit change nothing on a chart, so their arrival need not redraw it.
  const fitted = findings.some(({ fits }) => fits.length > 0) ? findings : undefined;
  const context = useMemo(() => ({ findings: fitted ?? [], open }), [fitted, open]);
  const companions = useMemo(() => {
    const panels = unique(view.rows.map((row) => view.facet?.of(row))).length;
    if (!alone || view.chart !== "lines" || panels === 0 || panels > MOST_PANELS_WITH_COMPANIONS) return [];
    return companionsOf(view).map((measure) => ({
      ...view,
      measure,
      logY: spansWidely(view.rows.map((row) => measure.of(row)[0])),
    }));
  }, [view, alone]);
  const files = `${API}/experiments/${id}`;

  return (
    <>
      <Cautions rows={rows} dimensions={view.dimensions} open={open} />
      <Section>
        <ViewControls view={view} change={change} />
        {rows.some((row) => row.median_ns !== null) ? (
          <>
            <ViewFigure view={view} context={context} />
            <Findings findings={findings} view={view} />
          </>
        ) : (
          <Empty title={ended ? "Nothing was measured" : "No timings yet"}>
            {!ended && "Each one appears here as soon as its output has been checked."}
          </Empty>
        )}
      </Section>
      {companions.length > 0 && (
        <div className="columns" style={{ "--column": view.facet ? "100%" : "26rem" } as React.CSSProperties}>
          {companions.map((companion) => (
            <Section key={companion.measure.name}>
              <ViewFigure view={companion} context={context} height={220} />
            </Section>
          ))}
        </div>
      )}
      {alone && (
        <Section
          title="Results"
          actions={
            <Group gap="xs">
              <Button
                component="a"
                size="xs"
                variant="default"
                download
                href={`${files}/results.csv?${new URLSearchParams({ reference: view.reference })}`}
              >
                Results CSV
              </Button>
              <Button component="a" size="xs" variant="default" download href={`${files}/samples.csv`}>
                Samples CSV
              </Button>
            </Group>
          }
        >
          <ResultsTable
            rows={view.phaseRows}
            dimensions={view.dimensions}
            catalogue={catalogue}
            metrics={metrics}
            open={open}
          />
          <SizesTable rows={view.phaseRows} dimensions={view.dimensions} metrics={metrics} />
          <FlagAdvice flags={unique(view.phaseRows.flatMap((row) => row.flags))} />
        </Section>
      )}
    </>
  );
});
