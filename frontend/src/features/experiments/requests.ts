import { keepPreviousData, useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api, body, isGone } from "@/shared/api/client";
import { experimentQuery, LISTS_KEY, pathOf } from "@/shared/api/experiments";
import { type ExperimentChanges, hasEnded } from "@/shared/api/types";

const ONE = "/api/v1/experiments/{experiment_id}";
const PAGE_SIZE = 50;
const POLL_MS = 3000;

export const useExperimentList = (search: Record<string, string>) =>
  useInfiniteQuery({
    queryKey: [...LISTS_KEY, "search", search],
    queryFn: ({ pageParam, signal }) =>
      body(
        api.GET("/api/v1/experiments", {
          params: { query: { ...search, limit: PAGE_SIZE, cursor: pageParam } },
          signal,
        }),
      ),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data?.pages.some((page) => page.items.some(({ status }) => !hasEnded(status))) ? POLL_MS : false,
  });

export const useTags = () =>
  useQuery({ queryKey: [...LISTS_KEY, "tags"], queryFn: () => body(api.GET("/api/v1/tags")) });

export function useChange(id: string, onChanged: () => void) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (changes: ExperimentChanges) => body(api.PATCH(ONE, { params: { path: pathOf(id) }, body: changes })),
    onSuccess: (experiment) => {
      client.setQueryData(experimentQuery(id).queryKey, experiment);
      void client.invalidateQueries({ queryKey: LISTS_KEY });
      onChanged();
    },
  });
}

export function useDelete(onDeleted: () => void) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: async (ids: string[]) => {
      for (const id of ids) {
        await body(api.DELETE(ONE, { params: { path: pathOf(id) } })).catch((error: Error) => {
          if (!isGone(error)) throw error;
        });
        client.removeQueries({ queryKey: experimentQuery(id).queryKey });
      }
    },
    onSuccess: onDeleted,
    onSettled: () => client.invalidateQueries({ queryKey: LISTS_KEY }),
  });
}
