import { NativeSelect, Stack } from "@mantine/core";
import type { ImportPreview, TableMapping } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import { ROLE_TITLES } from "@/shared/results/roles";
import { DataTable } from "@/shared/ui/DataTable";
import { counted } from "@/shared/units";
import { CHOOSABLE_ROLES, type Choices, type ChoosableRole, type Choosing, withRole } from "./choices";

const UNITS = ["ns", "us", "ms", "s", "min", "h"].map((value) => ({ value, label: value.replace("u", "µ") }));

/** The table's first rows, with the role of each column above it. */
export function ColumnRoles({ preview, ...choosing }: Choosing & { preview: ImportPreview }) {
  const { rows, row_count, questions } = preview;
  return (
    <div className="import-columns">
      <DataTable
        label="Columns"
        rows={rows}
        columns={choosing.mapping.columns.map((column, place) => ({
          title: <Heading {...choosing} column={column} open={questions.some((one) => one.column === column.title)} />,
          cell: (cells: string[]) => <span data-role={column.role}>{cells[place]}</span>,
        }))}
      />
      {row_count > rows.length && (
        <div className="aside">
          The first {rows.length} of {counted(row_count, "row")}
        </div>
      )}
    </div>
  );
}

interface HeadingProps extends Choosing {
  column: TableMapping["columns"][number];
  /** Whether a question is about this column. */
  open: boolean;
}

function Heading({ column: { title, role, unit }, open, mapping, choices, setChoices }: HeadingProps) {
  return (
    <Stack gap={4} data-open={open || undefined}>
      {role === "time" && (
        <NativeSelect
          size="xs"
          aria-label={`Unit of ${title}`}
          data={unit ? UNITS : [{ value: "", label: "Unit: as in the cells" }, ...UNITS]}
          value={unit ?? ""}
          // A title's own unit is never overruled.
          disabled={unit !== null && unit !== choices.unit}
          onChange={({ currentTarget }) => setChoices({ ...choices, unit: currentTarget.value as Choices["unit"] })}
        />
      )}
      <NativeSelect
        size="xs"
        aria-label={`Role of ${title}`}
        data={unique([...CHOOSABLE_ROLES, role]).map((value) => ({ value, label: ROLE_TITLES[value] }))}
        value={role}
        onChange={({ currentTarget }) =>
          setChoices(withRole(choices, mapping, title, currentTarget.value as ChoosableRole))
        }
      />
      {title}
    </Stack>
  );
}
