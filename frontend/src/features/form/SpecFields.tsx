import { Input, NativeSelect, SegmentedControl, Stack, TextInput } from "@mantine/core";
import { useEffect, useState } from "react";
import type { Refusal } from "@/shared/api/client";
import { usePresets } from "@/shared/api/installation";
import type { Algorithm, Axis, Catalogue, Spec } from "@/shared/api/types";
import { capitalised } from "@/shared/units";
import { AxisField } from "./AxisField";
import { MachineField } from "./MachineField";
import { commonAxes, fieldOf, isOption, numberIfWhole, valuesOn, withAlgorithm, withFields, withValues } from "./spec";

const MOST_SIDE_BY_SIDE = 4;

interface Props {
  catalogue: Catalogue;
  algorithm: Algorithm;
  spec: Spec;
  refusals: Refusal[];
  onChange: (spec: Spec) => void;
}

/** The fields of one algorithm. They come from the catalogue, so a new algorithm or option needs no change here. */
export function SpecFields({ catalogue, algorithm, spec, refusals, onChange }: Props) {
  const options = algorithm.axes.filter(isOption);
  const presets = usePresets().data ?? [];
  const errorAt = (field: string) => {
    const refusal = refusals.find((one) => one.field === field);
    return refusal && capitalised(refusal.message.replace(`${field}: `, ""));
  };
  // It opens by itself where there is something to see, and only its reader closes it.
  const [opened, setOpened] = useState(false);
  const worthSeeing =
    algorithm.registered || options.some((axis) => valuesOn(spec, axis).length > 0) || errorAt("seed") !== undefined;
  useEffect(() => setOpened((open) => open || worthSeeing), [worthSeeing]);

  const axisField = (axis: Axis) => (
    <AxisField
      key={axis.name}
      axis={axis}
      unit={axis.name === "message_length" ? algorithm.length_unit : undefined}
      values={valuesOn(spec, axis)}
      error={errorAt(fieldOf(axis)) ?? (axis.name === "curve" ? errorAt("key_bits") : undefined)}
      onChange={(values) => onChange(withValues(spec, axis, values))}
    />
  );
  const textField = (name: "name" | "rounds" | "seed", label: string, description: string) => (
    <TextInput
      label={label}
      description={description}
      value={String(spec[name] ?? "")}
      error={errorAt(name)}
      inputMode={name === "name" ? "text" : "numeric"}
      onChange={({ currentTarget: { value } }) =>
        onChange(withFields(spec, { [name]: name === "name" ? value : numberIfWhole(value) }))
      }
    />
  );
  const algorithms = catalogue.algorithms.map(({ name, title }) => ({ value: name, label: title }));
  function choose(name: string) {
    const next = withAlgorithm(spec, algorithm, catalogue.algorithms.find((one) => one.name === name) ?? algorithm);
    // A preset's title describes its own algorithm. Any other name is the user's.
    const titled = presets.some((preset) => [preset.spec.name, preset.full_spec?.name].includes(spec.name));
    onChange(titled ? withFields(next, { name: undefined }) : next);
  }

  return (
    <Stack>
      {algorithms.length > MOST_SIDE_BY_SIDE ? (
        <NativeSelect
          label="Algorithm"
          description={algorithm.help}
          data={algorithms}
          value={algorithm.name}
          onChange={(event) => choose(event.currentTarget.value)}
        />
      ) : (
        <Input.Wrapper label="Algorithm" labelElement="div" description={algorithm.help}>
          <div className="scrolls">
            <SegmentedControl
              fullWidth
              miw="max-content"
              color="blue"
              aria-label="Algorithm"
              data={algorithms}
              value={algorithm.name}
              onChange={choose}
            />
          </div>
        </Input.Wrapper>
      )}
      <div className="columns fields">
        {commonAxes(algorithm).map(axisField)}
        {textField("rounds", "Rounds", "Each runs every case once, in random order. Intervals need six.")}
      </div>
      <MachineField spec={spec} error={errorAt("machine")} onChange={onChange} />
      {textField("name", "Name", "")}
      <details open={opened} onToggle={(event) => setOpened(event.currentTarget.open)}>
        <summary>Methods and options</summary>
        <div className="columns fields" style={{ marginTop: "0.75rem" }}>
          {options.map(axisField)}
          {textField("seed", "Seed", "The source of the key, the message and the order of the runs.")}
        </div>
      </details>
    </Stack>
  );
}
