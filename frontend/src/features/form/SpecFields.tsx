import { Checkbox, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useEffect, useState } from "react";
import type { Refusal } from "@/shared/api/client";
import { usePresets } from "@/shared/api/installation";
import type { Algorithm, Axis, Catalogue, Spec } from "@/shared/api/types";
import { capitalised } from "@/shared/units";
import { AlgorithmField } from "./AlgorithmField";
import { AxisField } from "./AxisField";
import { LevelField } from "./LevelField";
import { MachineField } from "./MachineField";
import {
  commonAxes,
  fieldOf,
  isOption,
  isSize,
  numberIfWhole,
  valuesOn,
  withAlgorithm,
  withFields,
  withValues,
} from "./spec";

interface Props {
  catalogue: Catalogue;
  algorithm: Algorithm;
  spec: Spec;
  refusals: Refusal[];
  onChange: (spec: Spec) => void;
}

/** The fields of one algorithm. They come from the catalogue, so a new algorithm or option needs no change here. */
export function SpecFields({ catalogue, algorithm, spec, refusals, onChange }: Props) {
  const options = algorithm.axes.filter((axis) => isOption(axis) && !isSize(axis));
  const presets = usePresets().data ?? [];
  const errorAt = (field: string) => {
    const refusal = refusals.find((one) => one.field === field);
    return refusal && capitalised(refusal.message.replace(`${field}: `, ""));
  };
  // It opens by itself where there is something to see, and only its reader closes it.
  const [opened, setOpened] = useState(false);
  const worthSeeing =
    algorithm.registered ||
    options.some((axis) => valuesOn(spec, axis).length > 0) ||
    spec.interleave != null ||
    spec.count_instructions != null ||
    errorAt("seed") !== undefined;
  useEffect(() => setOpened((open) => open || worthSeeing), [worthSeeing]);

  const axisField = (axis: Axis) => (
    <AxisField
      key={axis.name}
      axis={axis}
      label={axis.name === "message_length" ? lengthLabel(axis, algorithm) : undefined}
      whenEmpty={isSize(axis) && spec.security_bits != null ? "By the security level" : undefined}
      values={valuesOn(spec, axis)}
      error={errorAt(fieldOf(axis)) ?? (axis.name === "curve" ? errorAt("key_bits") : undefined)}
      onChange={(values) => onChange(withValues(spec, axis, values))}
    />
  );
  const textField = (name: "name" | "rounds" | "precision" | "seed", label: string, description: string) => (
    <TextInput
      label={label}
      description={description}
      value={String(spec[name] ?? "")}
      error={errorAt(name)}
      inputMode={isText(name) ? "text" : "numeric"}
      onChange={({ currentTarget: { value } }) =>
        onChange(withFields(spec, { [name]: isText(name) ? value : numberIfWhole(value) }))
      }
    />
  );
  function choose(other: Algorithm) {
    const next = withAlgorithm(spec, algorithm, other);
    // A preset's title describes its own algorithm. Any other name is the user's.
    const titled = presets.some((preset) => [preset.spec.name, preset.full_spec?.name].includes(spec.name));
    onChange(titled ? withFields(next, { name: undefined }) : next);
  }

  return (
    <Stack>
      <AlgorithmField algorithms={catalogue.algorithms} chosen={algorithm} onChange={choose} />
      <div className="columns fields">
        {algorithm.axes.filter(isSize).map(axisField)}
        <LevelField algorithm={algorithm} spec={spec} error={errorAt("security_bits")} onChange={onChange} />
        {commonAxes(algorithm).map(axisField)}
        {textField("rounds", "Rounds", "Each runs every case once, in random order. Intervals need six.")}
        {textField(
          "precision",
          "Precision",
          "Such as 1%. Adds rounds until the ratios are that sure, up to Rounds or 200.",
        )}
      </div>
      <MachineField spec={spec} error={errorAt("machine")} onChange={onChange} />
      {textField("name", "Name", "")}
      <details open={opened} onToggle={(event) => setOpened(event.currentTarget.open)}>
        <summary>Methods and options</summary>
        <div className="columns fields" style={{ marginTop: "0.75rem" }}>
          {options.map(axisField)}
          <NativeSelect
            label="Interleave"
            description="How closely the cases of a round share the machine. Short turns cancel more of its noise."
            value={spec.interleave ?? ""}
            error={errorAt("interleave")}
            data={[
              { value: "", label: "Default: passes where they apply" },
              { value: "passes", label: "passes: short turns" },
              { value: "runs", label: "runs: each case whole" },
              ...(algorithm.registered ? [{ value: "together", label: "together: on one CPU, by CPU time" }] : []),
            ]}
            onChange={({ currentTarget: { value } }) => onChange(withFields(spec, { interleave: value }))}
          />
          {((algorithm.registered && !algorithm.mpi) || spec.count_instructions != null) && (
            <Checkbox
              label="Count instructions"
              description="Also counts a serial program's instructions, in runs of their own. Noise hardly moves them."
              checked={spec.count_instructions === true}
              error={errorAt("count_instructions")}
              onChange={({ currentTarget: { checked } }) =>
                onChange(withFields(spec, { count_instructions: checked || undefined }))
              }
            />
          )}
          {textField("seed", "Seed", "The source of the key, the message and the order of the runs.")}
        </div>
      </details>
    </Stack>
  );
}

// A precision stays as typed, since it may be a percentage, and "0." is on the way to a fraction.
const isText = (field: string) => field === "name" || field === "precision";

const lengthLabel = ({ title }: Axis, { length_unit }: Algorithm) =>
  length_unit === "bytes" ? `${title} (bytes)` : capitalised(length_unit);
