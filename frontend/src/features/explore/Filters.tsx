import { NativeSelect, Text } from "@mantine/core";
import { PROCESSES, THREADS, WORKERS } from "@/shared/results/dimensions";
import { formatCount } from "@/shared/units";
import type { UrlChanges } from "@/shared/useUrlState";
import { ALL } from "./address";
import { type Filter, filterName, undrawn, type View } from "./view";

interface Props {
  change: (changes: UrlChanges) => void;
}

/** The "Show only" controls. They are hidden where they would only offer what the x axis shows. */
export function Filters({ view, change }: Props & { view: View }) {
  const onAxis = ({ dimension, chosen }: Filter) =>
    chosen === ALL && view.x === WORKERS && [THREADS, PROCESSES].includes(dimension);
  if (view.filters.every(onAxis)) return null;
  return (
    <div className="view-controls" role="group" aria-label="Filters">
      <Text size="xs" fw={600} c="dimmed" lh="30px">
        Show only
      </Text>
      <FilterSelects filters={view.filters} change={change} />
      <Showing view={view} />
    </div>
  );
}

export function FilterSelects({ filters, change }: Props & { filters: Filter[] }) {
  return filters.map(({ dimension, values, chosen }) => (
    <NativeSelect
      key={dimension.name}
      size="xs"
      label={dimension.title}
      data={[{ value: ALL, label: "All" }, ...values.map((value) => ({ value, label: value }))]}
      value={chosen}
      onChange={({ currentTarget: { value } }) => change({ [filterName(dimension)]: value })}
    />
  ));
}

export function Showing({ view }: { view: View }) {
  const measured = view.phaseRows.filter((row) => row.median_ns !== null).length;
  const drawn = view.rows.length - undrawn(view).length;
  return (
    drawn < measured && (
      <Text size="sm" fw={600} lh="30px">
        Showing {formatCount(drawn)} of {formatCount(measured)} results
      </Text>
    )
  );
}
