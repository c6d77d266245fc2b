import { Group, NativeSelect, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useState } from "react";
import { useCatalogue, useMachines, usePresets } from "@/shared/api/installation";
import { VERDICTS } from "@/shared/ui/VerdictBadge";
import { useUrlState } from "@/shared/useUrlState";
import { useTags } from "./requests";

const FILTERS = ["q", "status", "verdict", "algorithm", "tag", "machine", "preset"];
const STATUSES = ["queued", "running", "finished", "failed", "cancelled"];
const SEARCH_DELAY_MS = 200;

/** The filters that an address applies. */
export const searchIn = (params: URLSearchParams): Record<string, string> =>
  Object.fromEntries(FILTERS.map((name) => [name, params.get(name) ?? ""] as const).filter(([, value]) => value));

export function ListFilters() {
  const [params, change] = useUrlState();
  const applied = searchIn(params);
  // Words that are not in the address yet.
  const [typed, setTyped] = useState<string | null>(null);
  const search = useDebouncedCallback((q: string) => {
    change({ q });
    setTyped(null);
  }, SEARCH_DELAY_MS);
  const algorithms = useCatalogue().data?.algorithms.map(({ name }) => name);
  const presets = usePresets().data?.map(({ name }) => name);
  const machines = useMachines().data?.map(({ id, name }) => ({ value: id, label: name }));
  const tags = useTags().data;

  function select(label: string, name: string, values: (string | { value: string; label: string })[] = []) {
    const value = applied[name] ?? "";
    const offered = [{ value: "", label: "Any" }, ...values];
    // An address may name what is no longer offered, and it filters all the same.
    const isOffered = offered.some((one) => (typeof one === "string" ? one : one.value) === value);
    return (
      <NativeSelect
        label={label}
        flex="1 1 7rem"
        data={isOffered ? offered : [...offered, value]}
        value={value}
        onChange={(event) => change({ [name]: event.currentTarget.value })}
      />
    );
  }
  return (
    <Group gap="xs" role="search">
      <TextInput
        label="Search"
        type="search"
        placeholder="Name, notes, tag, commit or branch"
        flex="3 1 14rem"
        value={typed ?? applied.q ?? ""}
        onChange={({ currentTarget: { value } }) => {
          setTyped(value);
          search(value);
        }}
      />
      {select("Status", "status", STATUSES)}
      {select("Verdict", "verdict", VERDICTS)}
      {select("Algorithm", "algorithm", algorithms)}
      {select("Tag", "tag", tags)}
      {select("Machine", "machine", machines)}
      {select("Preset", "preset", presets)}
    </Group>
  );
}
