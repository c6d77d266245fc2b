import { Group, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function PageTitle({ title, actions, children }: Props) {
  return (
    <Group justify="space-between" align="flex-start">
      <title>{`${title} · pkbench`}</title>
      <div style={{ flex: "1 1 24rem", minWidth: 0 }}>
        <Title order={1}>{title}</Title>
        {children && (
          <Text component="div" c="dimmed" mt={6} maw="52rem">
            {children}
          </Text>
        )}
      </div>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}
