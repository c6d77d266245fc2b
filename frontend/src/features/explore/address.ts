/** The part of the view that decides which rows are fetched. */
import type { QueryClient } from "@tanstack/react-query";
import { experimentQuery, resultsQuery } from "@/shared/api/experiments";
import { catalogueQuery, metricsQuery } from "@/shared/api/installation";
import type { Phase } from "@/shared/api/types";

export const OWN = "own";
export const FASTEST = "fastest";
export const ALL = "*";

/** Whether a page can open on this phase: a serial one tells little, and one that some algorithm lacks would hide it. */
export const suitsAll = (phase: Phase) => phase.common && !phase.serial;

/** One phase where that will do, since a large experiment's rows take a while to work out. */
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
  if (experiment) void client.prefetchQuery(resultsQuery([experiment], wantedRows(params, experiment.phase_records)));
}
