import { MultiSelect, TagsInput } from "@mantine/core";
import type { Axis } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import { typedNumbers } from "./spec";

interface Props {
  axis: Axis;
  unit?: string;
  values: string[];
  error: string | undefined;
  onChange: (values: string[]) => void;
}

/** One axis of the catalogue: any number of its choices, of whole numbers, or of revisions. Empty means its default. */
export function AxisField({ axis, unit, values, error, onChange }: Props) {
  const shared = {
    label: unit ? `${axis.title} (${unit})` : axis.title,
    description: axis.help,
    placeholder: values.length > 0 ? "Add" : `Default: ${axis.default}`,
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
        data={axis.suggested.map(String)}
        splitChars={[" "]}
        inputMode="numeric"
        onChange={(texts) => onChange(unique(texts.flatMap(typedNumbers)))}
      />
    );
  }

  const byValue = new Map(choices.map((choice) => [String(choice.value), choice]));
  return (
    <MultiSelect
      {...shared}
      searchable
      hidePickedOptions
      maxDropdownHeight={320}
      data={[...byValue].map(([value, { unavailable }]) => ({
        value,
        label: value,
        disabled: unavailable !== null && !values.includes(value),
      }))}
      renderOption={({ option }) => {
        const choice = byValue.get(option.value);
        return (
          <div>
            {option.value}
            {choice?.key_bits && <span className="aside"> · {choice.key_bits} bits</span>}
            <div className="aside">{choice?.unavailable ? `Not available: ${choice.unavailable}` : choice?.help}</div>
          </div>
        );
      }}
    />
  );
}
