import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { resultsQuery } from "@/shared/api/experiments";
import { useCatalogue, useMetrics } from "@/shared/api/installation";
import type { Experiment } from "@/shared/api/types";
import { groupsOf, type NonEmpty } from "@/shared/collections";
import { wantedRows } from "./address";
import { resolveView } from "./view";

/** The phases of these experiments. One is `common` only if it is common in each of them. */
export const phasesOf = (experiments: NonEmpty<Experiment>) =>
  experiments.length === 1
    ? experiments[0].phase_records
    : groupsOf(
        experiments.flatMap((one) => one.phase_records),
        ({ name }) => name,
      ).map(([, same]) => ({ ...same[0], common: same.filter(({ common }) => common).length === experiments.length }));

/** The rows that these parameters ask for, as a view. It stays the same object while only the progress changes. */
export function useView(experiments: NonEmpty<Experiment>, params: URLSearchParams) {
  const phases = phasesOf(experiments);
  const { data: rows, error, refetch } = useQuery(resultsQuery(experiments, wantedRows(params, phases)));
  const catalogue = useCatalogue().data;
  const metrics = useMetrics(experiments);
  const search = params.toString();
  const data = useMemo(
    () => rows && resolveView(rows, phases, new URLSearchParams(search), catalogue, metrics),
    [rows, phases, search, catalogue, metrics],
  );
  return { data, error, refetch };
}
