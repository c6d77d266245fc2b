import { Group, NativeSelect } from "@mantine/core";
import type { ImportPreview } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import type { Choosing } from "./choices";

const ACROSS = ["implementation", "round", "threads", "processes", "phase", "variant"];
const FROM_THE_FILE = { value: "", label: "As the file says" };

/** The choices that are about the whole table. */
export function ReadingControls({ preview, mapping, choices, setChoices }: Choosing & { preview: ImportPreview }) {
  const control = (name: "across" | "scaling" | "blanks" | "decimal") => ({
    size: "xs" as const,
    value: mapping[name] ?? "",
    onChange: ({ currentTarget }: React.ChangeEvent<HTMLSelectElement>) =>
      setChoices({ ...choices, [name]: currentTarget.value || undefined }),
  });
  const severalTimes = mapping.columns.filter(({ role }) => role === "time").length > 1;
  return (
    <Group gap="xs">
      {preview.sheets.length > 1 && (
        <NativeSelect
          size="xs"
          label="Sheet"
          data={preview.sheets}
          value={mapping.sheet ?? ""}
          // What was said of one sheet's columns does not fit another's.
          onChange={({ currentTarget }) => setChoices({ sheet: currentTarget.value })}
        />
      )}
      {severalTimes && (
        <NativeSelect
          label="The times differ in"
          data={unique([mapping.across ?? "", ...ACROSS])}
          {...control("across")}
        />
      )}
      <NativeSelect label="Scaling" data={[FROM_THE_FILE, "strong", "weak"]} {...control("scaling")} />
      {!mapping.harness && (
        <NativeSelect label="Decimal mark" data={[FROM_THE_FILE, "point", "comma"]} {...control("decimal")} />
      )}
      {mapping.blanks && <NativeSelect label="Empty settings" data={["above", "none"]} {...control("blanks")} />}
    </Group>
  );
}
