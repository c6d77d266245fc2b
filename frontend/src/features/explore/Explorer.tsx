import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { type Experiment, hasEnded, type Row } from "@/shared/api/types";
import { spansWidely } from "@/shared/charts/scales";
import { type NonEmpty, unique } from "@/shared/collections";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import type { UrlChanges } from "@/shared/useUrlState";
import { Cautions } from "./Cautions";
import { Filters } from "./Filters";
import { NoTimings } from "./NoTimings";
import { answerQuery } from "./requests";
import { Statements } from "./Statements";
import { useChartContext } from "./useChartContext";
import { useView } from "./useView";
import { companionsOf, questionIn, type View } from "./view";
import { ViewControls } from "./ViewControls";
import { ViewFigure } from "./ViewFigure";

const MOST_PANELS_WITH_COMPANIONS = 4;

interface Props {
  experiments: NonEmpty<Experiment>;
  params: URLSearchParams;
  change: (changes: UrlChanges) => void;
  open: (row: Row) => void;
}

/** Any measure on any axes, of one experiment or of several. */
export function Explorer(props: Props) {
  const view = useView(props.experiments, props.params);
  return <Loaded query={view}>{(view) => <Explored view={view} {...props} />}</Loaded>;
}

function Explored({ view, experiments, change, open }: Props & { view: View }) {
  const [experiment] = experiments;
  const alone = experiments.length === 1;
  const context = useChartContext(experiment, view, open, alone);
  const answer = useQuery({ ...answerQuery(experiment.id, questionIn(view)), enabled: alone }).data;
  const companions = useMemo(() => {
    const panels = unique(view.rows.map((row) => view.facet?.of(row))).length;
    if (!alone || view.chart !== "lines" || panels === 0 || panels > MOST_PANELS_WITH_COMPANIONS) return [];
    return companionsOf(view).map((measure) => ({
      ...view,
      measure,
      logY: spansWidely(view.rows.map((row) => measure.of(row)[0])),
    }));
  }, [view, alone]);
  const ended = hasEnded(experiment.status);
  // A comparison has no other tab to open on, so its chart comes before these.
  const controls = (
    <>
      <ViewControls view={view} change={change} />
      <Filters view={view} change={change} />
    </>
  );

  return (
    <>
      <Cautions view={view} open={open} />
      <Section>
        {alone && controls}
        {view.phaseRows.some((row) => row.median_ns !== null) ? (
          <>
            <ViewFigure view={view} context={context} />
            {alone && answer && <Statements statements={[...answer.contests, ...answer.gains]} ended={ended} />}
          </>
        ) : (
          <NoTimings ended={ended} />
        )}
        {!alone && controls}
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
    </>
  );
}
