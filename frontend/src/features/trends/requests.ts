import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api, body } from "@/shared/api/client";
import { LISTS_KEY } from "@/shared/api/experiments";
import { hasEnded, type TrendChange } from "@/shared/api/types";

// Under the lists' key, so that deleting or importing an experiment renews them.
const TRENDS_KEY = [...LISTS_KEY, "trends"];
const JOBS_KEY = ["commit-jobs"];
// Polling is slow, since the browser may share the cores being measured.
const POLL_MS = 3000;

export const useTrends = () => useQuery({ queryKey: TRENDS_KEY, queryFn: () => body(api.GET("/api/v1/trends")) });

export function useTrend(algorithm: string, params: URLSearchParams) {
  const query = {
    by: params.get("by") === "time" ? ("time" as const) : undefined,
    branch: params.get("branch") ?? undefined,
    measure: params.get("measure") ?? undefined,
    case: params.getAll("case").map(Number),
    experiment: params.get("experiment") ?? undefined,
  };
  return useQuery({
    queryKey: [...TRENDS_KEY, algorithm, query],
    queryFn: ({ signal }) =>
      body(api.GET("/api/v1/trends/{algorithm}", { params: { path: { algorithm }, query }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.pending ? 1 : false),
  });
}

/** The tracks and bisections. It also refetches the trends whenever one of them has taken a step. */
export function useCommitJobs(program?: string) {
  const client = useQueryClient();
  const jobs = useQuery({
    queryKey: [...JOBS_KEY, program],
    queryFn: () => body(api.GET("/api/v1/commit-jobs", { params: { query: { program } } })),
    refetchInterval: ({ state }) => (state.data?.some(({ status }) => !hasEnded(status)) ? POLL_MS : false),
  }).data;
  const progress = jobs?.map(({ status, step_count }) => `${status} ${step_count}`).join();
  const seen = useRef(progress);
  useEffect(() => {
    if (seen.current && seen.current !== progress) void client.invalidateQueries({ queryKey: TRENDS_KEY });
    seen.current = progress;
  }, [client, progress]);
  return jobs ?? [];
}

function useRenewing<T>(queryKey: string[], mutationFn: (given: T) => Promise<unknown>) {
  const client = useQueryClient();
  return useMutation({ mutationFn, onSuccess: () => client.invalidateQueries({ queryKey }) });
}

export const useReview = () =>
  useRenewing(TRENDS_KEY, ({ case: id, measure, machine, at, decision }: TrendChange) =>
    body(api.PUT("/api/v1/change-reviews", { body: { case: id, measure, machine, at, decision } })),
  );

export const useBisect = () =>
  useRenewing(JOBS_KEY, ({ spec, settings }: NonNullable<TrendChange["bisection"]>) =>
    body(api.POST("/api/v1/bisections", { params: { query: settings }, body: spec })),
  );

export const useCancel = () =>
  useRenewing(JOBS_KEY, (job_id: string) =>
    body(api.POST("/api/v1/commit-jobs/{job_id}/cancel", { params: { path: { job_id } } })),
  );
