import { Group, Paper, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, actions, children }: Props) {
  return (
    <Paper component="section" withBorder p={{ base: "sm", sm: "lg" }} miw={0}>
      <Stack>
        {title && (
          <Group justify="space-between">
            <Title order={2}>{title}</Title>
            {actions}
          </Group>
        )}
        {children}
      </Stack>
    </Paper>
  );
}
