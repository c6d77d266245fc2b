import { type QueryClient, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { API } from "./client";
import { experimentQuery, LISTS_KEY, measuredKey } from "./experiments";
import { hasEnded, type Progress } from "./types";

// The browser often shares its cores with what is being measured, so it redraws seldom, and a large page more seldom.
const LEAST_PAUSE_MS = 2000;
const PAUSE_PER_CASE_MS = 40;
const RECONNECT_MS = 3000;

/** An experiment whose progress and results stay current while it runs. */
export function useLiveExperiment(id: string) {
  const client = useQueryClient();
  const query = useQuery(experimentQuery(id));
  const live = query.data !== undefined && !hasEnded(query.data.status);
  const pauseMs = Math.max(LEAST_PAUSE_MS, PAUSE_PER_CASE_MS * (query.data?.case_count ?? 0));

  useEffect(() => {
    if (!live) return;
    const stop = follow(client, id, pauseMs);
    return () => {
      stop();
      // However the end became known, the last samples are still to be fetched.
      void refetch(client, measuredKey(id));
      void client.invalidateQueries({ queryKey: LISTS_KEY });
    };
  }, [client, id, live, pauseMs]);

  return query;
}

function follow(client: QueryClient, id: string, pauseMs: number): () => void {
  const { queryKey } = experimentQuery(id);
  let source: EventSource;
  let reconnection: number | undefined;
  let nextRefresh: number | undefined;
  let refreshedAt = -Infinity;

  function refreshSoon() {
    nextRefresh ??= window.setTimeout(
      async () => {
        await refetch(client, measuredKey(id));
        refreshedAt = performance.now();
        nextRefresh = undefined;
      },
      refreshedAt + pauseMs - performance.now(),
    );
  }

  function connect() {
    source = new EventSource(`${API}/experiments/${id}/events`);
    source.onmessage = (event: MessageEvent<string>) => {
      const progress = JSON.parse(event.data) as Progress;
      const known = client.getQueryData(queryKey);
      client.setQueryData(queryKey, known && { ...known, ...progress });
      // The machine, the build and the times come with a change of status.
      if (progress.status !== known?.status) void refetch(client, queryKey);
      if (progress.runs_done > 0 && !hasEnded(progress.status)) refreshSoon();
    };
    // EventSource tries again by itself after a lost connection, but not after an error status.
    source.onerror = () => {
      if (source.readyState !== EventSource.CLOSED) return;
      void refetch(client, queryKey);
      reconnection = window.setTimeout(connect, RECONNECT_MS);
    };
  }

  connect();
  return () => {
    source.close();
    clearTimeout(reconnection);
    clearTimeout(nextRefresh);
  };
}

/** A request that is already under way may miss the newest samples, so it is dropped first. */
async function refetch(client: QueryClient, queryKey: readonly unknown[]) {
  await client.cancelQueries({ queryKey });
  await client.invalidateQueries({ queryKey });
}
