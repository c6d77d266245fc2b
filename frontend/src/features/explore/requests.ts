import { keepPreviousData, queryOptions, useQueries, useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { measuredKey, pathOf } from "@/shared/api/experiments";
import type { Experiment, Finding, ReferenceChoice } from "@/shared/api/types";

export interface Question {
  reference?: string;
  phase?: string;
  only: string[];
}

export const answerQuery = (id: string, query: Question) =>
  queryOptions({
    queryKey: [...measuredKey(id), "answer", query],
    queryFn: ({ signal }) =>
      body(api.GET("/api/v1/experiments/{experiment_id}/answer", { params: { path: pathOf(id), query }, signal })),
    placeholderData: keepPreviousData,
  });

const NO_FINDINGS: Finding[] = [];

/** The findings, if any has an Amdahl fit. Otherwise a constant empty list, so that their arrival redraws no chart. */
export function useFits(id: string, phase: string | undefined, enabled: boolean): Finding[] {
  const params = { path: pathOf(id), query: { phase } };
  const { data } = useQuery({
    queryKey: [...measuredKey(id), "findings", phase],
    queryFn: ({ signal }) => body(api.GET("/api/v1/experiments/{experiment_id}/findings", { params, signal })),
    enabled,
  });
  // The client's types turn a curve's pairs into lists of any length.
  return enabled && data?.some(({ fits }) => fits.length > 0) ? (data as Finding[]) : NO_FINDINGS;
}

/** The baselines that every one of these experiments has, since the server refuses any other. */
export function useReferences(experiments: Experiment[]): ReferenceChoice[] {
  const [first = [], ...others] = useQueries({
    queries: experiments.map(({ id }) => ({
      queryKey: ["references", id],
      queryFn: () => body(api.GET("/api/v1/experiments/{experiment_id}/references", { params: { path: pathOf(id) } })),
      staleTime: Infinity,
    })),
  }).map(({ data }) => data ?? []);
  return first.filter(({ reference }) => others.every((own) => own.some((one) => one.reference === reference)));
}
