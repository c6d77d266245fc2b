import { Text } from "@mantine/core";
import { clamp } from "@mantine/hooks";
import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { type Experiment, type ExperimentAnswer, hasEnded, type Row } from "@/shared/api/types";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import type { UrlChanges } from "@/shared/useUrlState";
import { ALL, answerParams } from "./address";
import { besideBars } from "./besideBars";
import { Cautions } from "./Cautions";
import { Contests } from "./Contests";
import { FilterSelects, Showing } from "./Filters";
import { NoTimings } from "./NoTimings";
import { Statements } from "./Statements";
import { useChartContext } from "./useChartContext";
import { useView } from "./useView";
import { filterName, type View } from "./view";
import { ViewFigure } from "./ViewFigure";

// In pixels: what the page's heading, the sentence, the legend, the axis and the caption take of the first screen.
const AROUND_THE_CHART = 560;
const CHART_HEIGHTS = [170, 320] as const;

interface Props {
  experiment: Experiment;
  answer: UseQueryResult<ExperimentAnswer>;
  params: URLSearchParams;
  change: (changes: UrlChanges) => void;
  open: (row: Row) => void;
  children?: ReactNode;
}

/** Bars where the spec compares something, the speedup chart where its workers vary, and otherwise the times. */
export function AnswerPanel({ answer, ...props }: Props) {
  const { experiment, params } = props;
  const view = useView([experiment], answerParams(params, experiment.phase_records, answer.data?.gains_reference));
  return (
    <Loaded query={answer}>
      {(answer) => <Loaded query={view}>{(view) => <Answered {...props} answer={answer} view={view} />}</Loaded>}
    </Loaded>
  );
}

type AnsweredProps = Omit<Props, "answer"> & { answer: ExperimentAnswer; view: View };

function Answered({ experiment, answer, view, params, change, open, children }: AnsweredProps) {
  const { contests } = answer;
  const context = useChartContext(experiment, view, open, contests.length === 0);
  const ended = hasEnded(experiment.status);
  const [first] = contests;
  const chart = useMemo(() => besideBars(view, first), [view, first]);
  const [height] = useState(() => clamp(window.innerHeight - AROUND_THE_CHART, ...CHART_HEIGHTS));
  const charted = answer.gains_reference !== null || contests.length === 0;
  const gains = answer.gains.filter((gain) =>
    chart.rows.some((row) => row.case === gain.case && row.phase === gain.phase),
  );
  // A crowded chart chooses some filters for itself, which do not hold for the bars.
  const filters = view.filters.map((one) => (params.has(filterName(one.dimension)) ? one : { ...one, chosen: ALL }));
  const narrowed = filters.filter(({ chosen }) => chosen !== ALL);

  return (
    <>
      <Cautions view={view} open={open} />
      {[answer.precision, ...answer.notes].map(
        (note) =>
          note && (
            <Text key={note} size="sm">
              {note}
            </Text>
          ),
      )}
      <div className="columns answer">
        {contests.length > 0 && (
          <Contests
            contests={contests}
            view={view}
            ended={ended}
            most={charted ? 1 : 4}
            wide={!charted && contests.length === 1}
            open={open}
          />
        )}
        {charted && (
          <Section>
            <Statements statements={gains} ended={ended} most={contests.length > 0 ? 1 : 2} />
            {view.phaseRows.some((row) => row.median_ns !== null) ? (
              <ViewFigure view={chart} context={context} height={height} />
            ) : (
              <NoTimings ended={ended} />
            )}
            <Showing view={chart} />
          </Section>
        )}
      </div>
      {filters.length > 0 && (
        <details>
          <summary>
            Show only {narrowed.map(({ dimension, chosen }) => `${dimension.title.toLowerCase()} ${chosen}`).join(", ")}
          </summary>
          <div className="view-controls" role="group" aria-label="Filters">
            <FilterSelects filters={filters} change={change} />
          </div>
        </details>
      )}
      {children}
    </>
  );
}
