import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <Stack align="center" ta="center" gap={6} py={56}>
      <Text fw={600} size="lg">
        {title}
      </Text>
      <Text component="div" c="dimmed" maw="34rem">
        {children}
      </Text>
    </Stack>
  );
}
