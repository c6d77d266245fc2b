import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { measuredKey, pathOf } from "@/shared/api/experiments";
import type { components } from "@/shared/api/schema";

export type Gate = components["schemas"]["GateOut"];
export type Check = Gate["checks"][number];

export const useGate = (id: string) =>
  useQuery({
    queryKey: [...measuredKey(id), "gate"],
    queryFn: ({ signal }) => body(api.GET("/api/v1/gates/{experiment_id}", { params: { path: pathOf(id) }, signal })),
  });
