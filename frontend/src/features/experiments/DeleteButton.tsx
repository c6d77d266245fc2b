import { Button, type ButtonProps, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useRights } from "@/shared/api/session";
import type { ExperimentSummary } from "@/shared/api/types";
import { Dialog } from "@/shared/ui/Dialog";
import { Problem } from "@/shared/ui/Loaded";
import { counted } from "@/shared/units";
import { useDelete } from "./requests";

interface Props extends ButtonProps {
  experiments: ExperimentSummary[];
  onDeleted: () => void;
}

export function DeleteButton({ experiments, onDeleted, ...button }: Props) {
  const [asking, { open, close }] = useDisclosure();
  const { mayChange } = useRights();
  const deletion = useDelete(() => {
    close();
    onDeleted();
  });
  return (
    <>
      <Button
        variant="default"
        disabled={experiments.length === 0 || !experiments.every(mayChange)}
        onClick={open}
        {...button}
      >
        Delete
      </Button>
      {asking && (
        <Dialog onClose={close} title={`Delete ${counted(experiments.length, "experiment")}?`}>
          <Stack>
            <ul className="plain-list">
              {experiments.map(({ id, name }) => (
                <li key={id}>{name}</li>
              ))}
            </ul>
            <Text size="sm">All samples go too, and a run in progress stops. This cannot be undone.</Text>
            <Problem error={deletion.error} />
            <Group justify="flex-end">
              <Button variant="default" data-autofocus onClick={close}>
                Keep
              </Button>
              <Button
                color="red.9"
                disabled={deletion.isPending}
                onClick={() => deletion.mutate(experiments.map(({ id }) => id))}
              >
                Delete
              </Button>
            </Group>
          </Stack>
        </Dialog>
      )}
    </>
  );
}
