import { MultiSelect, TagsInput } from "@mantine/core";
import type { Axis } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import { ALL, typedNumbers } from "./spec";

interface Props {
  axis: Axis;
  label?: string;
  /** What an empty field means, if not the axis's default. */
  whenEmpty?: string;
  values: string[];
  error: string | undefined;
  onChange: (values: string[]) => void;
}

/** One axis of the catalogue: any number of its choices, of whole numbers, or of revisions. Empty means its default. */
export function AxisField({
  axis,
  label = axis.title,
  whenEmpty = `Default: ${axis.default}`,
  values,
  error,
  onChange,
}: Props) {
  const shared = {
    label,
    description: axis.help,
    placeholder: values.length > 0 ? "Add" : whenEmpty,
    value: unique(values),
    error,
    onChange,
  };
  const { choices } = axis;
  if (!choices) {
    if (axis.pattern) return <TagsInput {...shared} splitChars={[",", " "]} />;
    return (
      <TagsInput
        {...shared}
        data={[...(axis.parallel ? ["auto"] : []), ...axis.suggested.map(String)]}
        splitChars={[" "]}
        description={axis.parallel ? `${axis.help} Also auto, 1..8 or 1..64*2.` : axis.help}
        onChange={(texts) => onChange(unique(texts.flatMap(typedNumbers)))}
      />
    );
  }

  const offered: Partial<NonNullable<Axis["choices"]>[number]>[] = [
    ...(axis.name === "implementation" ? [{ value: ALL, help: "Every one that the machine has for the case" }] : []),
    ...choices.filter(({ value, absent }) => !absent || values.includes(String(value))),
  ];
  const byValue = new Map(offered.map((choice) => [String(choice.value), choice]));
  return (
    <MultiSelect
      {...shared}
      searchable
      selectFirstOptionOnChange
      hidePickedOptions
      maxDropdownHeight={320}
      data={[...byValue].map(([value, { unavailable }]) => ({
        value,
        label: value,
        disabled: Boolean(unavailable) && !values.includes(value),
      }))}
      renderOption={({ option }) => {
        const choice = byValue.get(option.value);
        return (
          <div>
            {option.value}
            {choice?.key_bits && <span className="aside"> · {choice.key_bits} bits</span>}
            {choice?.library && <span className="aside"> · {choice.library}</span>}
            <div className="aside">{choice?.unavailable ? `Not available: ${choice.unavailable}` : choice?.help}</div>
          </div>
        );
      }}
    />
  );
}
