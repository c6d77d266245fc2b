import { MultiSelect } from "@mantine/core";
import type { Algorithm, Spec } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import { asList, withLevels } from "./spec";

// A spec may ask for no less.
const LOWEST = 112;

interface Props {
  algorithm: Algorithm;
  spec: Spec;
  error: string | undefined;
  onChange: (spec: Spec) => void;
}

/** The other way to give a size. Only where the algorithm has several, or the spec has a level already. */
export function LevelField({ algorithm, spec, error, onChange }: Props) {
  const chosen = asList(spec.security_bits).map(String);
  const offered = algorithm.security_levels
    .filter(({ bits, usual }) => usual && bits >= LOWEST)
    .map(({ bits }) => String(bits));
  if (offered.length < 2 && chosen.length === 0) return null;
  return (
    <MultiSelect
      label="Security level"
      description="Picks the usual size, so that algorithms compare. List several of them in the YAML."
      placeholder={chosen.length > 0 ? "Add" : "Instead of a size"}
      searchable
      selectFirstOptionOnChange
      hidePickedOptions
      data={unique([...offered, ...chosen]).map((bits) => ({ value: bits, label: `${bits} bits` }))}
      value={unique(chosen)}
      error={error}
      onChange={(levels) => onChange(withLevels(spec, algorithm, levels))}
    />
  );
}
