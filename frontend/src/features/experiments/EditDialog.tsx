import { Button, Group, Modal, Stack, TagsInput, Textarea, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { experimentQuery } from "@/shared/api/experiments";
import type { Experiment } from "@/shared/api/types";
import { Loaded, Problem } from "@/shared/ui/Loaded";
import { useChange, useTags } from "./requests";

export function EditDialog({ id, onClose }: { id: string | null; onClose: () => void }) {
  return (
    <Modal opened={id !== null} onClose={onClose} title="Name, tags and notes">
      {id && <Editor id={id} onClose={onClose} />}
    </Modal>
  );
}

function Editor({ id, onClose }: { id: string; onClose: () => void }) {
  return (
    <Loaded query={useQuery(experimentQuery(id))}>
      {(experiment) => <Fields experiment={experiment} onClose={onClose} />}
    </Loaded>
  );
}

function Fields({ experiment, onClose }: { experiment: Experiment; onClose: () => void }) {
  const [name, setName] = useState(experiment.name);
  const [tags, setTags] = useState(experiment.tags);
  const [notes, setNotes] = useState(experiment.notes);
  const change = useChange(experiment.id, onClose);
  const knownTags = useTags().data;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        change.mutate({ name, tags, notes });
      }}
    >
      <Stack>
        <TextInput label="Name" data-autofocus value={name} onChange={(event) => setName(event.currentTarget.value)} />
        <TagsInput
          label="Tags"
          placeholder="Type one and press Enter"
          data={knownTags}
          value={tags}
          onChange={setTags}
        />
        <Textarea label="Notes" rows={5} value={notes} onChange={(event) => setNotes(event.currentTarget.value)} />
        <Problem error={change.error} />
        <Group justify="flex-end">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" disabled={!name.trim() || change.isPending}>
            Save
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
