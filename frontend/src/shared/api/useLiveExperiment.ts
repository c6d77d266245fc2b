import { type QueryClient, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { isGone } from "./client";
import { experimentQuery, LISTS_KEY, measuredKey } from "./experiments";
import { type Experiment, hasEnded } from "./types";

// The browser often shares its cores with what is being measured, so it redraws seldom, and a large page more seldom.
const LEAST_PAUSE_MS = 2000;
const PAUSE_PER_CASE_MS = 40;
const RUNNING_POLL_MS = 1000;
const WAITING_POLL_MS = 2000;
// Someone who has just submitted is waiting for the first timing.
const EAGER_POLL_MS = 150;
const EAGER_FOR_ANSWERS = 20;

/**
 * An experiment whose progress and results stay current while it runs and the tab can be seen. It polls, since a
 * browser has six connections to a server for all of its tabs, and an event stream would keep one.
 */
export function useLiveExperiment(id: string) {
  const client = useQueryClient();
  const { data, error, refetch } = useQuery({
    ...experimentQuery(id),
    refetchInterval: ({ state }) => !!state.data && !isGone(state.error) && pollMs(state.data, state.dataUpdateCount),
  });
  const experiment = isGone(error) ? undefined : data;
  const live = experiment !== undefined && !hasEnded(experiment.status);
  const pauseMs = Math.max(LEAST_PAUSE_MS, PAUSE_PER_CASE_MS * (experiment?.case_count ?? 0));
  const refresher = useRef<ReturnType<typeof refreshing>>(null);

  useEffect(() => {
    if (!live) return;
    const { stop } = (refresher.current = refreshing(client, id, pauseMs));
    return () => {
      stop();
      // However the end became known, the last samples are still to be fetched.
      void refetchMeasured(client, id);
      void client.invalidateQueries({ queryKey: LISTS_KEY });
    };
  }, [client, id, live, pauseMs]);

  const runsDone = live ? experiment.runs_done : 0;
  useEffect(() => {
    if (runsDone > 0) refresher.current?.soon();
  }, [runsDone]);

  return { data: experiment, error, refetch };
}

function pollMs({ status, waiting, runs_done, cancel_requested }: Experiment, answers: number) {
  if (hasEnded(status)) return false;
  if (waiting && waiting.reason !== "start") return WAITING_POLL_MS;
  if (runs_done === 0 && answers <= EAGER_FOR_ANSWERS) return EAGER_POLL_MS;
  return cancel_requested ? RUNNING_POLL_MS / 2 : RUNNING_POLL_MS;
}

/** Fetches an experiment's results on request, with a pause after each time. */
function refreshing(client: QueryClient, id: string, pauseMs: number) {
  let next: number | undefined;
  let refreshedAt = -Infinity;
  async function refresh() {
    await refetchMeasured(client, id);
    refreshedAt = performance.now();
    next = undefined;
  }
  return {
    soon: () => void (next ??= window.setTimeout(refresh, refreshedAt + pauseMs - performance.now())),
    stop: () => clearTimeout(next),
  };
}

/** A request that is already under way may miss the newest samples, so it is dropped first. */
async function refetchMeasured(client: QueryClient, id: string) {
  await client.cancelQueries({ queryKey: measuredKey(id) });
  await client.invalidateQueries({ queryKey: measuredKey(id) });
}
