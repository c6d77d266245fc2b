/** The part of the view that decides which rows are fetched. */
import type { QueryClient } from "@tanstack/react-query";
import { experimentQuery, resultsQuery } from "@/shared/api/experiments";
import { catalogueQuery } from "@/shared/api/installation";
import type { Phase } from "@/shared/api/types";

export const OWN = "own";
export const FASTEST = "fastest";
export const ALL = "*";

/** One phase unless the phases are laid out, since a large experiment's rows take a while to work out. */
export function wantedRows(params: URLSearchParams, phases: Phase[]): { reference: string; phase?: string } {
  const laidOut = ["x", "colour", "facet"].some((name) => params.get(name) === "phase");
  const asked = params.get("phase") ?? (laidOut ? ALL : null);
  // A serial phase is the least telling one to open on.
  const phase = phases.find((one) => one.name === asked) ?? phases.find((one) => !one.serial) ?? phases[0];
  return { reference: params.get("reference") ?? OWN, phase: asked === ALL ? undefined : phase?.name };
}

/** Lets the server work on an experiment's rows while the browser loads the code that draws them. */
export async function prefetchRows(client: QueryClient, id: string, params: URLSearchParams) {
  const asked = client.ensureQueryData(experimentQuery(id));
  void client.prefetchQuery(catalogueQuery);
  // The page asks again, and shows the error.
  const experiment = await asked.catch(() => null);
  if (experiment) void client.prefetchQuery(resultsQuery([experiment], wantedRows(params, experiment.phase_records)));
}
