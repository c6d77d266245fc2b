import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { sessionQuery } from "@/shared/api/session";

export function useSignIn() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (token: string) => body(api.POST("/api/v1/session", { body: { token } })),
    onSuccess: (session) => {
      client.setQueryData(sessionQuery.queryKey, session);
      void client.invalidateQueries();
    },
  });
}

export const useSignOut = () =>
  useMutation({
    mutationFn: () => body(api.DELETE("/api/v1/session")),
    // A new page has nothing in memory of what the token could read.
    onSuccess: () => window.location.reload(),
  });
