import { Group, Paper, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, actions, children }: Props) {
  return (
    <Paper component="section" withBorder p="var(--section-padding, clamp(0.75rem, 2vw, 1.25rem))" miw={0}>
      <Stack gap="var(--section-gap, var(--mantine-spacing-md))">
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
