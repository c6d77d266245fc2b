import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { LISTS_KEY } from "@/shared/api/experiments";
import type { Choices } from "./choices";

/** A chosen file. It may be chosen again after an edit, so each choice has a key of its own. */
export interface Chosen {
  file: File;
  key: number;
}

// The file goes as it is: the server works out its format and its encoding.
const upload = (file: File, choices: Choices) => ({
  params: { query: { ...choices, filename: file.name } },
  body: "",
  bodySerializer: () => file,
  headers: { "Content-Type": "application/octet-stream" },
});

export const useImportPreview = ({ file, key }: Chosen, choices: Choices, enabled: boolean) =>
  useQuery({
    queryKey: ["import", key, choices],
    queryFn: ({ signal }) => body(api.POST("/api/v1/import/preview", { ...upload(file, choices), signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  });

export function useImport(file: File) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (choices: Choices) => body(api.POST("/api/v1/import", upload(file, choices))),
    onSuccess: () => client.invalidateQueries({ queryKey: LISTS_KEY }),
  });
}
