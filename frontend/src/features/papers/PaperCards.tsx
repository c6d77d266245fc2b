import { Anchor, Group, Paper, Text } from "@mantine/core";
import { Link, useNavigate } from "react-router";
import type { Preset } from "@/shared/api/types";
import { RunPreset } from "@/shared/ui/RunPreset";

interface Props {
  presets: Preset[];
  /** Whether to show only titles and summaries. */
  brief?: boolean;
}

export function PaperCards({ presets, brief }: Props) {
  return (
    <div className="columns" style={{ "--column": brief ? "14rem" : "22rem" } as React.CSSProperties}>
      {presets.map(
        (preset) =>
          preset.paper && (
            <Paper
              key={preset.name}
              withBorder
              p={brief ? "md" : "lg"}
              display="flex"
              style={{ flexDirection: "column", gap: "0.5rem" }}
            >
              <Anchor component={Link} to={`/papers/${preset.name}`} fw={700} size={brief ? "md" : "lg"}>
                {preset.title}
              </Anchor>
              <Text size="sm">{preset.summary}</Text>
              {!brief && (
                <>
                  <Text size="xs" c="dimmed" flex={1}>
                    {preset.paper.citation}
                  </Text>
                  <RunButtons preset={preset} />
                </>
              )}
            </Paper>
          ),
      )}
    </div>
  );
}

/** Buttons to run a paper's short and full form. Both lead to its page, which keeps old results until there are new. */
export function RunButtons({ preset }: { preset: Preset }) {
  const navigate = useNavigate();
  const show = () => void navigate(`/papers/${preset.name}`);
  return (
    <Group align="start" gap="xs">
      <RunPreset preset={preset} label="Run the short form" onSubmitted={show} />
      {preset.full_spec && <RunPreset preset={preset} full label="Run in full" onSubmitted={show} />}
    </Group>
  );
}
