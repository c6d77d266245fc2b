/** What this installation offers. It changes seldom, so it is asked for seldom. */
import { queryOptions, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { groupsOf } from "@/shared/collections";
import { api, body } from "./client";
import { LISTS_KEY } from "./experiments";
import type { Experiment, Metric } from "./types";

const staleTime = 60_000;

export const catalogueQuery = queryOptions({
  queryKey: ["catalogue"],
  queryFn: () => body(api.GET("/api/v1/catalogue")),
  staleTime,
});

export const useCatalogue = () => useQuery(catalogueQuery);

export const presetsQuery = queryOptions({
  queryKey: ["presets"],
  queryFn: () => body(api.GET("/api/v1/presets")),
  staleTime,
});

export const usePresets = () => useQuery(presetsQuery);
export const usePreset = (name: string) => usePresets().data?.find((one) => one.name === name);

export const metricsQuery = queryOptions({
  queryKey: ["metrics"],
  queryFn: () => body(api.GET("/api/v1/result-metrics")),
  staleTime,
});

/** Ours, and those that came with these experiments' imported tables. */
export function useMetrics(experiments: (Experiment | undefined)[]): Metric[] {
  const ours = useQuery(metricsQuery).data;
  // As text, so that the list stays the same object while only an experiment's progress changes.
  const own = JSON.stringify(experiments.flatMap((one) => one?.own_metrics ?? []));
  return useMemo(() => {
    const byName = groupsOf(JSON.parse(own) as Metric[], ({ name }) => name);
    return [...(ours ?? []), ...byName.map(([, same]) => same[0])];
  }, [ours, own]);
}

export const useFlags = () =>
  useQuery({ queryKey: ["flags"], queryFn: () => body(api.GET("/api/v1/flags")), staleTime });

export const useMachines = (refetchInterval?: number) =>
  useQuery({ queryKey: [...LISTS_KEY, "machines"], queryFn: () => body(api.GET("/api/v1/machines")), refetchInterval });
