import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { pathOf } from "@/shared/api/experiments";
import type { Experiment } from "@/shared/api/types";
import type { NonEmpty } from "@/shared/collections";

export const useComparison = (ids: string[]) =>
  useQuery({
    queryKey: ["comparison", ids],
    queryFn: async () => {
      const [comparison, ...experiments] = await Promise.all([
        body(api.GET("/api/v1/comparison", { params: { query: { experiment: ids } } })),
        ...ids.map((id) => body(api.GET("/api/v1/experiments/{experiment_id}", { params: { path: pathOf(id) } }))),
      ]);
      // The server refuses to compare fewer than two.
      return { comparison, experiments: experiments as NonEmpty<Experiment> };
    },
  });
