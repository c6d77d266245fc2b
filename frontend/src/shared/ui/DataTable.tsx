import { Group, Pagination, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { formatCount } from "@/shared/units";

export interface Column<T> {
  title: ReactNode;
  cell: (row: T) => ReactNode;
  numeric?: boolean;
}

interface Props<T> {
  label: string;
  /** A column that does not apply may be given as false. */
  columns: (Column<T> | false)[];
  rows: T[];
  rowKey?: (row: T) => string | number;
  pageSize?: number;
}

/** A table that scrolls sideways on a narrow screen, and comes in pages so that a long one draws quickly. */
export function DataTable<T>({ label, columns, rows, rowKey, pageSize = 25 }: Props<T>) {
  const [wantedPage, setPage] = useState(1);
  const pages = Math.max(1, Math.ceil(rows.length / pageSize));
  const page = Math.min(wantedPage, pages);
  const start = pages > 1 ? (page - 1) * pageSize : 0;
  const shown = rows.slice(start, start + pageSize);
  const present = columns.filter((column) => column !== false);
  const classOf = (column: Column<T>) => (column.numeric ? "numeric" : undefined);

  return (
    <>
      <div className="scrolls" role="region" aria-label={label} tabIndex={0}>
        <table className="data-table" aria-label={label}>
          <thead>
            <tr>
              {present.map((column, index) => (
                <th key={index} scope="col" className={classOf(column)}>
                  {column.title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, place) => (
              <tr key={rowKey?.(row) ?? place}>
                {present.map((column, index) => (
                  <td key={index} className={classOf(column)}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {pages > 1 && (
        <Group justify="space-between">
          <Text size="sm" c="dimmed">
            {formatCount(start + 1)} to {formatCount(start + shown.length)} of {formatCount(rows.length)}
          </Text>
          <Pagination size="sm" total={pages} value={page} onChange={setPage} withControls={false} />
        </Group>
      )}
    </>
  );
}
