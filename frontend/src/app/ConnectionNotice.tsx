import { Alert } from "@mantine/core";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, body, Refusal } from "@/shared/api/client";
import { capitalised } from "@/shared/units";

const WHILE_WELL_MS = 10_000;
const WHILE_UNWELL_MS = 2000;

/** An alert while the server, its broker or every worker is missing. It reloads the page's data when they are back. */
export function ConnectionNotice() {
  const client = useQueryClient();
  const { data: trouble } = useQuery({
    queryKey: ["ready"],
    queryFn: findTrouble,
    refetchInterval: ({ state }) => (state.data ? WHILE_UNWELL_MS : WHILE_WELL_MS),
    refetchOnWindowFocus: true,
  });
  const title = trouble?.title;
  useEffect(() => (title ? () => void client.invalidateQueries() : undefined), [client, title]);

  return (
    trouble && (
      <Alert color={trouble.colour} title={trouble.title}>
        {trouble.advice}
      </Alert>
    )
  );
}

async function findTrouble() {
  try {
    const ready = await body(api.GET("/api/v1/ready", { signal: AbortSignal.timeout(WHILE_WELL_MS) }));
    if (ready.machines_online === 0)
      return {
        colour: "yellow",
        title: "No worker is up",
        advice: "Experiments wait until one is. “pkbench serve” starts its own, and “pkbench worker” adds one.",
      };
    if (ready.broker_online) return null;
    return {
      colour: "yellow",
      title: "Redis is down",
      advice: "Until it is back, experiments start a few seconds late.",
    };
  } catch (error) {
    if (error instanceof Refusal)
      return { colour: "red", title: "The server has a problem", advice: capitalised(error.message) };
    return {
      colour: "red",
      title: "Disconnected",
      advice: "The server does not answer. This page keeps trying, and catches up when it is back.",
    };
  }
}
