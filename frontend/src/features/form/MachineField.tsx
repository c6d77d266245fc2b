import { NativeSelect } from "@mantine/core";
import { useMachines } from "@/shared/api/installation";
import type { Spec } from "@/shared/api/types";
import { asList, withFields } from "./spec";

interface Props {
  spec: Spec;
  error: string | undefined;
  onChange: (spec: Spec) => void;
}

/** Only where there is a choice. A list of machines takes YAML. */
export function MachineField({ spec, error, onChange }: Props) {
  const machines = useMachines().data?.filter(({ state }) => state !== "imported") ?? [];
  const chosen = asList(spec.machine).map(String).join(", ");
  if (machines.length < 2 && !chosen) return null;
  const choices = [
    { value: "", label: "The first that is free" },
    { value: "all", label: "All that are up, to compare them" },
    ...machines.map(({ id, name, cpu_model, online }) => ({
      value: machines.some((other) => other.name === name && other.id !== id) ? id : name,
      label: `${name}: ${cpu_model}${online ? "" : " (offline)"}`,
    })),
  ];
  return (
    <NativeSelect
      label="Machine"
      data={choices.some(({ value }) => value === chosen) ? choices : [...choices, chosen]}
      value={chosen}
      error={error}
      onChange={(event) => onChange(withFields(spec, { machine: event.currentTarget.value }))}
    />
  );
}
