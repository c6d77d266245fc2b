import { Group, Paper, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, actions, children }: Props) {
  return (
    <Paper component="section" withBorder p="clamp(0.75rem, 2vw, 1.25rem)" miw={0}>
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
