import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, body } from "./client";

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () => body(api.GET("/api/v1/session")),
  staleTime: 60_000,
});

export const useSession = () => useQuery(sessionQuery).data;

/** What to offer. The server has the last word, so until it has answered, everything is. */
export function useRights() {
  const { role, name } = useSession() ?? { role: "admin", name: null };
  const isAdmin = role === "admin";
  return {
    isAdmin,
    maySubmit: isAdmin || role === "submit",
    mayChange: ({ submitted_by }: { submitted_by: string | null }) =>
      isAdmin || (role === "submit" && submitted_by === name),
  };
}
