import { Button, Stack, Text } from "@mantine/core";
import { API } from "@/shared/api/client";
import { useExperimentList } from "./requests";

export function ExportAll() {
  const unended = [useExperimentList({ status: "running" }), useExperimentList({ status: "queued" })];
  const count = unended.flatMap((list) => list.data ?? []).length;
  return (
    <Stack gap={4}>
      <Button variant="default" component="a" download href={`${API}/export`}>
        Export all
      </Button>
      {count > 0 && (
        <Text size="xs" ta="center" c="dimmed">
          Leaves out {unended.some((list) => list.hasNextPage) && "over "}
          {count} running or waiting
        </Text>
      )}
    </Stack>
  );
}
