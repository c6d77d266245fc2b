import { Group, NativeSelect, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useState } from "react";
import { useCatalogue, useMachines, usePresets } from "@/shared/api/installation";
import { useUrlState } from "@/shared/useUrlState";
import { useTags } from "./requests";

export const FILTERS = ["q", "status", "algorithm", "tag", "machine", "preset"];
const STATUSES = ["queued", "running", "finished", "failed", "cancelled"];
const SEARCH_DELAY_MS = 200;

export function ListFilters() {
  const [params, change] = useUrlState();
  const [words, setWords] = useState(params.get("q") ?? "");
  const search = useDebouncedCallback((q: string) => change({ q }), SEARCH_DELAY_MS);
  const algorithms = useCatalogue().data?.algorithms.map(({ name }) => name);
  const presets = usePresets().data?.map(({ name }) => name);
  const machines = useMachines().data?.map(({ id, name }) => ({ value: id, label: name }));
  const tags = useTags().data;

  const select = (label: string, name: string, values: (string | { value: string; label: string })[] = []) => (
    <NativeSelect
      label={label}
      flex="1 1 7rem"
      data={[{ value: "", label: "Any" }, ...values]}
      value={params.get(name) ?? ""}
      onChange={(event) => change({ [name]: event.currentTarget.value })}
    />
  );
  return (
    <Group gap="xs" role="search">
      <TextInput
        label="Search"
        type="search"
        placeholder="Name, notes or tag"
        flex="3 1 14rem"
        value={words}
        onChange={({ currentTarget: { value } }) => {
          setWords(value);
          search(value);
        }}
      />
      {select("Status", "status", STATUSES)}
      {select("Algorithm", "algorithm", algorithms)}
      {select("Tag", "tag", tags)}
      {select("Machine", "machine", machines)}
      {select("Preset", "preset", presets)}
    </Group>
  );
}
