import { Checkbox, Group, NativeSelect } from "@mantine/core";
import { type Dimension, isNumeric, PHASE, valuesOf } from "@/shared/results/dimensions";
import type { UrlChanges } from "@/shared/useUrlState";
import { CHARTS, NO_DIMENSION, type View } from "./view";

interface Props {
  view: View;
  change: (changes: UrlChanges) => void;
}

type Option = { value: string; label: string };

const optionsOf = (items: { name: string; title: string }[]) =>
  items.map(({ name, title }) => ({ value: name, label: title }));

export function ViewControls({ view, change }: Props) {
  const { chart, x, phaseRows } = view;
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

  return (
    <div className="view-controls" role="group" aria-label="View">
      {select(
        "Chart",
        "chart",
        chart,
        Object.entries(CHARTS).map(([value, label]) => ({ value, label })),
      )}
      {select("Measure", "y", view.measure.name, optionsOf(view.measures), { logy: null })}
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
  );
}
