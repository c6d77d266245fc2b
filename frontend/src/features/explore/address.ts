/** The part of the view that decides what is fetched. */
import type { QueryClient } from "@tanstack/react-query";
import { experimentQuery, resultsQuery } from "@/shared/api/experiments";
import { catalogueQuery, metricsQuery } from "@/shared/api/installation";
import type { Phase } from "@/shared/api/types";
import { answerQuery, type Question } from "./requests";

export const TABS = { answer: "Answer", charts: "Charts", table: "Table", record: "Record" };
export const ONLY = "only.";
export const OWN = "own";
export const FASTEST = "fastest";
export const ALL = "*";

const CHART_PARAMETERS = ["phase", "reference", "chart", "y", "x", "colour", "facet", "size", "logx", "logy"];

/** The tab that an address opens. A link from before the tabs names none, and its choices were made on the chart. */
export function tabOf(params: URLSearchParams): string {
  const asked = params.get("tab");
  if (asked && Object.hasOwn(TABS, asked)) return asked;
  return [...params.keys()].some((name) => CHART_PARAMETERS.includes(name) || name.startsWith(ONLY))
    ? "charts"
    : "answer";
}

const filtersIn = (params: URLSearchParams) => [...params].filter(([name]) => name.startsWith(ONLY));

export function questionOf(params: URLSearchParams, phases: Phase[]): Question {
  const only = filtersIn(params).flatMap(([name, value]) =>
    value === ALL ? [] : `${name.slice(ONLY.length)}=${value}`,
  );
  return { reference: params.get("reference") ?? undefined, phase: wantedRows(params, phases).phase, only };
}

/** The view of the answer's own chart: speedups against `reference`, or the usual chart if there is none. */
export function answerParams(params: URLSearchParams, phases: Phase[], reference?: string | null): URLSearchParams {
  const { phase = ALL } = wantedRows(params, phases);
  const scaling = reference ? { reference, y: "speedup", x: "workers", facet: phase === ALL ? "phase" : "none" } : {};
  return new URLSearchParams([...filtersIn(params), ...Object.entries({ phase, ...scaling })]);
}

/** Whether a page can open on this phase: a serial one tells little, and one that some algorithm lacks would hide it. */
export const suitsAll = (phase: Phase) => phase.common && !phase.serial;

/** The reference and phase to fetch: one phase if that will do, since a large experiment's rows are slow to compute. */
export function wantedRows(params: URLSearchParams, phases: Phase[]): { reference: string; phase?: string } {
  const laidOut = ["x", "colour", "facet"].some((name) => params.get(name) === "phase");
  const asked = params.get("phase") ?? (laidOut ? ALL : null);
  const usual = phases.length === 1 ? phases[0] : phases.find(suitsAll);
  const phase = phases.find((one) => one.name === asked) ?? usual;
  return { reference: params.get("reference") ?? OWN, phase: asked === ALL ? undefined : phase?.name };
}

/** Lets the server work on an experiment's rows while the browser loads the code that draws them. */
export async function prefetchRows(client: QueryClient, id: string, params: URLSearchParams) {
  const asked = client.ensureQueryData(experimentQuery(id));
  void client.prefetchQuery(catalogueQuery);
  void client.prefetchQuery(metricsQuery);
  // The page asks again, and shows the error.
  const experiment = await asked.catch(() => null);
  if (!experiment) return;
  const phases = experiment.phase_records;
  const answering = tabOf(params) === "answer";
  if (answering) void client.prefetchQuery(answerQuery(id, questionOf(params, phases)));
  const rows = wantedRows(answering ? answerParams(params, phases) : params, phases);
  void client.prefetchQuery(resultsQuery([experiment], rows));
}
