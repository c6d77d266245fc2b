import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { measuredKey, pathOf } from "@/shared/api/experiments";

// Both queries keep the last answer on the page while the next loads, unless that was about another experiment.

export const useRankings = (id: string, reference: string) =>
  useQuery({
    queryKey: [...measuredKey(id), "rankings", reference],
    queryFn: ({ signal }) => {
      const params = { path: pathOf(id), query: { reference } };
      return body(api.GET("/api/v1/experiments/{experiment_id}/rankings", { params, signal }));
    },
    placeholderData: (previous, query) => (query?.queryKey.includes(id) ? previous : undefined),
  });

export const useGuide = (experiment: string, securityBits: number | undefined) =>
  useQuery({
    queryKey: [...measuredKey(experiment), "guide", securityBits],
    queryFn: ({ signal }) => {
      const query = { experiment, security_bits: securityBits };
      return body(api.GET("/api/v1/libraries", { params: { query }, signal }));
    },
    placeholderData: (previous, query) => (query?.queryKey.includes(experiment) ? previous : undefined),
  });
