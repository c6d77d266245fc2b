import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { measuredKey } from "@/shared/api/experiments";

/** A paper's numbers beside an experiment's, or alone if there is no experiment. */
export const useReproduction = (name: string, experiment: string | undefined) =>
  useQuery({
    queryKey: [...measuredKey(experiment ?? ""), "reproduction", name],
    queryFn: ({ signal }) =>
      body(
        api.GET("/api/v1/presets/{name}/reproduction", { params: { path: { name }, query: { experiment } }, signal }),
      ),
    placeholderData: keepPreviousData,
  });
