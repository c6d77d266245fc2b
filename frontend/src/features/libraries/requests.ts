import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { measuredKey, pathOf } from "@/shared/api/experiments";

export const useRankings = (id: string, reference: string) =>
  useQuery({
    queryKey: [...measuredKey(id), "rankings", reference],
    queryFn: ({ signal }) => {
      const params = { path: pathOf(id), query: { reference } };
      return body(api.GET("/api/v1/experiments/{experiment_id}/rankings", { params, signal }));
    },
    placeholderData: keepPreviousData,
  });
