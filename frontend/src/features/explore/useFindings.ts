import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { measuredKey, pathOf } from "@/shared/api/experiments";
import type { Finding } from "@/shared/api/types";
import { ALL } from "./address";

const NO_FINDINGS: Finding[] = [];

export function useFindings(id: string, phase: string, enabled: boolean): Finding[] {
  const params = { path: pathOf(id), query: { phase: phase === ALL ? undefined : phase } };
  const query = useQuery({
    queryKey: [...measuredKey(id), "findings", phase],
    queryFn: ({ signal }) => body(api.GET("/api/v1/experiments/{experiment_id}/findings", { params, signal })),
    enabled,
  });
  // The client's types turn a curve's pairs into lists of any length.
  return (enabled && (query.data as Finding[] | undefined)) || NO_FINDINGS;
}
