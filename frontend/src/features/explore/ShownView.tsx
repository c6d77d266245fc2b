import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Experiment } from "@/shared/api/types";
import type { PageView } from "@/shared/results/pageView";
import { Loaded } from "@/shared/ui/Loaded";
import { useUrlState } from "@/shared/useUrlState";
import { ALL, questionOf, tabOf } from "./address";
import { answerQuery } from "./requests";
import { useView } from "./useView";
import { filterName, NO_DIMENSION, type View } from "./view";

interface Props {
  experiment: Experiment;
  children: (view: PageView) => ReactNode;
}

/** Gives its children the view of the open tab, with what the page chose by itself spelt out. */
export function ShownView({ experiment, children }: Props) {
  const [params] = useUrlState();
  const answering = tabOf(params) === "answer";
  const view = useView([experiment], params);
  const question = questionOf(params, experiment.phase_records);
  const answer = useQuery({ ...answerQuery(experiment.id, question), enabled: answering }).data;
  // Where the workers vary, a report keeps the own serial run for its speedup charts. Its answer chooses for itself.
  const reference = question.reference ?? (answering && answer?.gains_reference === null ? answer.reference : null);
  return <Loaded query={view}>{(view) => children(pageView(view, params, reference))}</Loaded>;
}

function pageView(view: View, params: URLSearchParams, reference: string | null): PageView {
  const tab = tabOf(params);
  // Only a chart chooses filters by itself, and the table has none.
  const filters = view.filters.filter(
    ({ dimension, chosen }) =>
      chosen !== ALL && (tab === "charts" || (tab !== "table" && params.has(filterName(dimension)))),
  );
  const { phase, measure } = view;
  const inPhase = phase.chosen !== ALL && phase.values.length > 1;
  return {
    query: {
      ...(reference && { reference }),
      ...(inPhase && { phase: phase.chosen }),
      ...Object.fromEntries(filters.map(({ dimension, chosen }) => [filterName(dimension), chosen])),
      ...(tab === "charts" && chartOf(view)),
    },
    choices: [
      ...(reference ? [`Baseline: ${reference}`] : []),
      ...[...(inPhase ? [phase] : []), ...filters].map(({ dimension, chosen }) => `${dimension.title}: ${chosen}`),
      ...(tab === "charts" ? [`The chart of ${measure.title.toLowerCase()}`] : []),
    ],
    measures: view.measures.filter((one) => view.phaseRows.some((row) => one.of(row)[0] !== null)),
  };
}

function chartOf({ chart, measure, x, colour, facet, size, logX, logY }: View): Record<string, string> {
  const lines = {
    x: x.name,
    colour: colour?.name ?? NO_DIMENSION,
    facet: facet?.name ?? NO_DIMENSION,
    logx: logX ? "1" : "0",
  };
  return { chart, y: measure.name, logy: logY ? "1" : "0", ...{ lines, size: { size: size.name }, grid: {} }[chart] };
}
