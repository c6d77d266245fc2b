import { Button, Group, Text } from "@mantine/core";
import { useNavigate } from "react-router";
import { API } from "@/shared/api/client";
import { type ExperimentSummary, hasEnded } from "@/shared/api/types";
import { compareLink, experimentsQuery, MOST_COMPARED } from "@/shared/results/links";
import { DeleteButton } from "./DeleteButton";

export function SelectionActions({ selected, clear }: { selected: ExperimentSummary[]; clear: () => void }) {
  const navigate = useNavigate();
  const query = experimentsQuery(selected.map(({ id }) => id));
  const exportable = selected.length > 0 && selected.every(({ status }) => hasEnded(status));
  return (
    <Group gap="xs">
      <Button
        size="xs"
        disabled={selected.length < 2 || selected.length > MOST_COMPARED}
        onClick={() => void navigate(compareLink(selected))}
      >
        Compare
      </Button>
      {exportable ? (
        <Button size="xs" variant="default" component="a" download href={`${API}/export?${query}`}>
          Export
        </Button>
      ) : (
        <Button size="xs" disabled>
          Export
        </Button>
      )}
      <DeleteButton size="xs" experiments={selected} onDeleted={clear} />
      {selected.length > 0 && (
        <Button size="xs" variant="default" onClick={clear}>
          Clear
        </Button>
      )}
      <Text size="sm" c="dimmed" role="status">
        {selected.length > 0 && `${selected.length} selected. `}
        Compare takes two to eight, against the one you pick first.
      </Text>
    </Group>
  );
}
