import "@mantine/core/styles.css";
import "@/shared/ui/ui.css";
import "./app.css";
import { MantineProvider } from "@mantine/core";
import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { Refusal } from "@/shared/api/client";
import { sessionQuery } from "@/shared/api/session";
import { prefetchFirstPage } from "./PageRoutes";
import { Shell } from "./Shell";
import { readableColours, theme } from "./theme";

/** Rechecks the session after a 401 or 403: the token may be revoked, or another tab may have signed out or in. */
function onError(error: Error) {
  if (error instanceof Refusal && [401, 403].includes(error.status))
    void client.invalidateQueries(sessionQuery, { cancelRefetch: false });
}

const client = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => queryKey !== sessionQuery.queryKey && onError(error),
  }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    // A server on loopback is there even when the browser thinks it is offline. A refusal would only be repeated.
    queries: {
      networkMode: "always",
      staleTime: 2000,
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 1 && !(error instanceof Refusal),
    },
    mutations: { networkMode: "always" },
  },
});

await prefetchFirstPage(client, window.location);

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={readableColours} defaultColorScheme="auto">
      <QueryClientProvider client={client}>
        {/* Controls keep their state in the address, and in a transition they would lag behind the user. */}
        <BrowserRouter useTransitions={false}>
          <Shell />
        </BrowserRouter>
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
