import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { measuredKey, pathOf } from "@/shared/api/experiments";
import { type Experiment, hasEnded } from "@/shared/api/types";
import type { NonEmpty } from "@/shared/collections";

const REFRESH_MS = 5000;

export const useComparison = (ids: string[]) =>
  useQuery({
    queryKey: ["comparison", ids],
    queryFn: async ({ client, queryKey }) => {
      // Refetching the comparison also refetches the charts beside it.
      if (client.getQueryData(queryKey)) void client.invalidateQueries({ queryKey: measuredKey(ids[0] ?? "") });
      const [comparison, ...experiments] = await Promise.all([
        body(api.GET("/api/v1/comparison", { params: { query: { experiment: ids } } })),
        ...ids.map((id) => body(api.GET("/api/v1/experiments/{experiment_id}", { params: { path: pathOf(id) } }))),
      ]);
      // The server refuses to compare fewer than two.
      return { comparison, experiments: experiments as NonEmpty<Experiment> };
    },
    refetchInterval: ({ state }) =>
      state.data?.experiments.some(({ status }) => !hasEnded(status)) ? REFRESH_MS : false,
  });
