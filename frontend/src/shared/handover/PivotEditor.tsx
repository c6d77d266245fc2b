import { Checkbox, Group, NativeSelect, SegmentedControl, Stack, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { components } from "@/shared/api/schema";
import { DataTable } from "@/shared/ui/DataTable";
import { Loaded } from "@/shared/ui/Loaded";
import { SourceText } from "./SourceText";

type Pivot = components["schemas"]["Pivot"];

/** What goes down and across. The server chooses the axes that are left out. */
interface PivotLayout {
  down?: string;
  across?: string;
  intervals: boolean;
}

interface Props {
  /** The name of the files that the table is saved as. */
  name: string;
  /** What the table is made of, to tell its requests from those of another. */
  source: unknown;
  load: (layout: PivotLayout) => Promise<Pivot>;
  /** Further controls. */
  children?: ReactNode;
}

/** Chooses what goes down and across a table, and shows it with its booktabs or Markdown source. */
export function PivotEditor({ name, source, load, children }: Props) {
  const [layout, setLayout] = useState<PivotLayout>({ intervals: true });
  const [form, setForm] = useState("booktabs");
  const pivot = useQuery({
    queryKey: ["pivot", source, layout],
    queryFn: () => load(layout),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  function side(label: string, own: "down" | "across", other: "down" | "across") {
    const chosen = (which: typeof own) => layout[which] ?? pivot.data?.[which][0] ?? "";
    const axes = pivot.data?.axes.map(({ name, title }) => ({ value: name, label: title })) ?? [];
    return (
      <NativeSelect
        size="xs"
        label={label}
        data={[{ value: "", label: own === "down" ? "As needed" : "Nothing" }, ...axes]}
        value={chosen(own)}
        // Choosing the other side's axis swaps the two.
        onChange={({ currentTarget: { value } }) =>
          setLayout({ ...layout, [own]: value, [other]: chosen(chosen(other) === value ? own : other) })
        }
      />
    );
  }

  return (
    <Stack gap="sm">
      <Group align="end" gap="sm">
        {children}
        {side("Down", "down", "across")}
        {side("Across", "across", "down")}
        <Checkbox
          size="xs"
          mb={6}
          label="Intervals"
          checked={layout.intervals}
          onChange={({ currentTarget }) => setLayout({ ...layout, intervals: currentTarget.checked })}
        />
      </Group>
      <Loaded query={pivot}>
        {({ table, latex, markdown }) => (
          <>
            <Text size="sm">{table.caption}</Text>
            <DataTable
              label="Preview"
              pageSize={12}
              rows={table.rows}
              columns={table.header.map((title, place) => ({
                title,
                numeric: table.numeric[place],
                cell: (row: string[]) => row[place],
              }))}
            />
            <SegmentedControl
              size="xs"
              aria-label="Format"
              data={["booktabs", "Markdown"]}
              value={form}
              onChange={setForm}
            />
            <SourceText
              label={`${form} source`}
              name={name}
              text={form === "booktabs" ? latex : markdown}
              extension={form === "booktabs" ? "tex" : "md"}
            />
          </>
        )}
      </Loaded>
    </Stack>
  );
}
