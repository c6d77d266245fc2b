import { Button, Group, Stack, TagsInput, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import type { Experiment } from "@/shared/api/types";
import { Problem } from "@/shared/ui/Loaded";
import { useChange, useTags } from "./requests";

export default function EditForm({ experiment, onClose }: { experiment: Experiment; onClose: () => void }) {
  const [opened] = useState(experiment);
  const [name, setName] = useState(experiment.name);
  const [tags, setTags] = useState(experiment.tags);
  const [notes, setNotes] = useState(experiment.notes);
  const change = useChange(experiment.id, onClose);
  const knownTags = useTags().data;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // Only what was changed here, since another tab may have changed the rest.
        change.mutate({
          ...(name !== opened.name && { name }),
          ...(JSON.stringify(tags) !== JSON.stringify(opened.tags) && { tags }),
          ...(notes !== opened.notes && { notes }),
        });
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
