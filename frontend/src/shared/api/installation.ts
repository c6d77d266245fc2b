/** What this installation offers. It changes seldom, so it is asked for seldom. */
import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, body } from "./client";
import { LISTS_KEY } from "./experiments";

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

export const metricsQuery = queryOptions({
  queryKey: ["metrics"],
  queryFn: () => body(api.GET("/api/v1/result-metrics")),
  staleTime,
});

export const useMetrics = () => useQuery(metricsQuery);

export const useFlags = () =>
  useQuery({ queryKey: ["flags"], queryFn: () => body(api.GET("/api/v1/flags")), staleTime });

export const useMachines = (refetchInterval?: number) =>
  useQuery({ queryKey: [...LISTS_KEY, "machines"], queryFn: () => body(api.GET("/api/v1/machines")), refetchInterval });
