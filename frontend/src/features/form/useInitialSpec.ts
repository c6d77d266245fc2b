import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "react-router";
import { Refusal } from "@/shared/api/client";
import { experimentQuery, specToRepeat } from "@/shared/api/experiments";
import { usePresets } from "@/shared/api/installation";
import { withFields } from "./spec";

const QUICKSTART = "quickstart";

/** What the form starts from: the experiment in `?from=`, the preset in `?preset=`, or the quickstart. */
export function useInitialSpec() {
  const [params] = useSearchParams();
  const [from, name] = [params.get("from"), params.get("preset") ?? QUICKSTART];
  const experiment = useQuery({ ...experimentQuery(from ?? ""), enabled: from !== null });
  const presets = usePresets();

  if (from !== null) {
    const { data, error, refetch } = experiment;
    const spec = (data && specToRepeat(data)) ?? undefined;
    return {
      data: spec,
      refetch,
      error: data ? new Refusal("Timings imported from CSV have no spec to edit.", 404) : error,
    };
  }
  const preset = presets.data?.find((one) => one.name === name);
  const spec = (params.has("full") && preset?.full_spec) || preset?.spec;
  return {
    // The quickstart is only a place to start, and nothing cites it.
    data: spec && name === QUICKSTART ? withFields(spec, { preset: undefined }) : spec,
    error: presets.data ? new Refusal(`There is no preset “${name}”.`, 404) : presets.error,
    refetch: presets.refetch,
  };
}
