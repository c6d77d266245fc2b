import { Checkbox, Group, NativeSelect, SegmentedControl, Text } from "@mantine/core";
import type { Row } from "@/shared/api/types";
import { groupsOf } from "@/shared/collections";
import {
  type Dimension,
  IMPLEMENTATION,
  isNumeric,
  PHASE,
  PROCESSES,
  THREADS,
  valuesOf,
  WORKERS,
} from "@/shared/results/dimensions";
import { capitalised, formatCount } from "@/shared/units";
import type { UrlChanges } from "@/shared/useUrlState";
import { ALL, FASTEST, OWN } from "./address";
import { describeReference } from "./heading";
import { CHARTS, filterName, NO_DIMENSION, type View } from "./view";

interface Props {
  view: View;
  change: (changes: UrlChanges) => void;
}

type Option = { value: string; label: string };

const optionsOf = (items: { name: string; title: string }[]) =>
  items.map(({ name, title }) => ({ value: name, label: title }));

export function ViewControls({ view, change }: Props) {
  const { chart, x, phase, filters, phaseRows } = view;
  const select = (label: string, name: string, value: string, data: Option[], alsoChanged?: UrlChanges) => (
    <NativeSelect
      key={name}
      size="xs"
      label={label}
      data={data}
      value={value}
      // Laying out the phases needs all of them.
      onChange={({ currentTarget: { value } }) =>
        change({ ...alsoChanged, [name]: value, ...(value === PHASE.name && { phase: null }) })
      }
    />
  );
  const dimensionSelect = (label: string, name: string, value: Dimension | null, none: string) =>
    select(label, name, value?.name ?? NO_DIMENSION, [
      { value: NO_DIMENSION, label: none },
      ...optionsOf(view.choosable),
    ]);
  const logSwitch = (label: string, name: string, checked: boolean) => (
    <Checkbox size="xs" label={label} checked={checked} onChange={() => change({ [name]: checked ? "0" : "1" })} />
  );
  const references = [OWN, FASTEST, ...sharedImplementations(phaseRows), view.reference];
  const measured = phaseRows.filter((row) => row.median_ns !== null).length;

  return (
    <>
      {phase.values.length > 1 && (
        <div className="scrolls">
          <SegmentedControl
            aria-label="Phase"
            transitionDuration={0}
            value={phase.chosen}
            onChange={(chosen) => change({ phase: chosen })}
            data={[
              ...phase.values.map((value) => ({ value, label: capitalised(value) })),
              { value: ALL, label: "All" },
            ]}
          />
        </div>
      )}
      <div className="view-controls" role="group" aria-label="View">
        {select(
          "Chart",
          "chart",
          chart,
          Object.entries(CHARTS).map(([value, label]) => ({ value, label })),
        )}
        {select("Measure", "y", view.measure.name, optionsOf(view.measures), { logy: null })}
        {select(
          "Baseline",
          "reference",
          view.reference,
          [...new Set(references)].map((value) => ({ value, label: describeReference(value) })),
        )}
        {chart === "size" && select("Size", "size", view.size.name, optionsOf(view.sizes))}
        {chart === "lines" && (
          <>
            {select("X axis", "x", x.name, optionsOf([...new Set([...view.choosable, x])]), { logx: null })}
            {dimensionSelect("Colour", "colour", view.colour, "Each line")}
            {dimensionSelect("Panels", "facet", view.facet, "One panel")}
          </>
        )}
        <Group gap="sm" h={30} wrap="nowrap">
          {chart === "lines" && isNumeric(valuesOf(x, phaseRows)) && logSwitch("Log x", "logx", view.logX)}
          {logSwitch(chart === "lines" ? "Log y" : "Log colours", "logy", view.logY)}
        </Group>
      </div>
      {filters.some(
        ({ dimension, chosen }) => chosen !== ALL || x !== WORKERS || ![THREADS, PROCESSES].includes(dimension),
      ) && (
        <div className="view-controls" role="group" aria-label="Filters">
          <Text size="xs" fw={600} c="dimmed" lh="30px">
            Show only
          </Text>
          {filters.map(({ dimension, values, chosen }) =>
            select(dimension.title, filterName(dimension), chosen, [
              { value: ALL, label: "All" },
              ...values.map((value) => ({ value, label: value })),
            ]),
          )}
          {view.rows.length < measured && (
            <Text size="sm" fw={600} lh="30px">
              Showing {formatCount(view.rows.length)} of {formatCount(measured)} results
            </Text>
          )}
        </div>
      )}
    </>
  );
}

/** The server refuses a baseline that an experiment lacks. */
function sharedImplementations(rows: Row[]): string[] {
  const each = groupsOf(rows, (row) => row.experiment_id).map(([, own]) => valuesOf(IMPLEMENTATION, own));
  return valuesOf(IMPLEMENTATION, rows)
    .filter((name) => each.every((names) => names.includes(name)))
    .map(String);
}
