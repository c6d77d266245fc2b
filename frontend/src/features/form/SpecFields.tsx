import { Input, NativeSelect, SegmentedControl, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import type { Refusal } from "@/shared/api/client";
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
  refusal: Refusal | null;
  onChange: (spec: Spec) => void;
}

/** The fields of one algorithm. They come from the catalogue, so a new algorithm or option needs no change here. */
export function SpecFields({ catalogue, algorithm, spec, refusal, onChange }: Props) {
  const options = algorithm.axes.filter(isOption);
  const [startsWithOptions] = useState(spec.options != null);
  const errorAt = (field: string) =>
    refusal?.field === field ? capitalised(refusal.message.replace(`${field}: `, "")) : undefined;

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
  const choose = (name: string) =>
    onChange(withAlgorithm(spec, algorithm, catalogue.algorithms.find((one) => one.name === name) ?? algorithm));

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
      <details
        open={
          startsWithOptions ||
          algorithm.registered ||
          refusal?.field?.startsWith("options.") ||
          refusal?.field === "seed"
        }
      >
        <summary>Methods and options</summary>
        <div className="columns fields" style={{ marginTop: "0.75rem" }}>
          {options.map(axisField)}
          {textField("seed", "Seed", "The source of the key, the message and the order of the runs.")}
        </div>
      </details>
    </Stack>
  );
}
