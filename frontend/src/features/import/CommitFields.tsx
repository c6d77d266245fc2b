import { Group, TextInput } from "@mantine/core";
import type { Choices } from "./choices";

const FIELDS = [
  { name: "program", label: "Program" },
  { name: "commit", label: "Commit" },
  { name: "commit_subject", label: "Its subject" },
  { name: "committed_at", label: "Its date", placeholder: "2026-01-31T12:00:00Z" },
  { name: "branch", label: "Branch" },
  { name: "machine", label: "Machine" },
] as const;

/** The fields for the commit and machine, which put imported timings on the Trends page. */
export function CommitFields({ labels, setLabels }: { labels: Choices; setLabels: (labels: Choices) => void }) {
  return (
    <details>
      <summary>Add to a trend</summary>
      <Group gap="xs" mt="xs">
        {FIELDS.map(({ name, ...texts }) => (
          <TextInput
            key={name}
            size="xs"
            flex="1 1 9rem"
            {...texts}
            value={labels[name] ?? ""}
            onChange={({ currentTarget }) => setLabels({ ...labels, [name]: currentTarget.value })}
          />
        ))}
      </Group>
      <div className="aside">
        Commits stand in the order of their dates. An unknown one without a date counts as of now.
      </div>
    </details>
  );
}
