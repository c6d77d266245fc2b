import { useCatalogue } from "@/shared/api/installation";
import type { Experiment } from "@/shared/api/types";

const FAMILIES: unknown[] = ["signature", "key-exchange"];

/** Whether an experiment has a signature or a key exchange. Undefined until the catalogue has answered. */
export function useHasGuide({ algorithms }: Experiment): boolean | undefined {
  const { data, isPending } = useCatalogue();
  if (isPending) return undefined;
  return data?.algorithms.some(({ name, family }) => algorithms.includes(name) && FAMILIES.includes(family)) ?? false;
}
