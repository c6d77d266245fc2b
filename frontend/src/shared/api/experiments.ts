/** Requests that several features share. Keys that start with `measuredKey` are refreshed as samples arrive. */
import { keepPreviousData, queryOptions, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import type { NonEmpty } from "@/shared/collections";
import { api, body } from "./client";
import type { Experiment, ResultRow, Row, Spec } from "./types";

export const LISTS_KEY = ["lists"];
export const measuredKey = (id: string) => ["measured", id];
export const pathOf = (id: string) => ({ experiment_id: id });

export const experimentQuery = (id: string) =>
  queryOptions({
    queryKey: ["experiment", id],
    queryFn: () => body(api.GET("/api/v1/experiments/{experiment_id}", { params: { path: pathOf(id) } })),
  });

export const rowsOf = (
  rows: ResultRow[],
  { id, name, option_names }: Pick<Experiment, "id" | "name" | "option_names">,
) =>
  rows.map((row): Row => ({
    ...row,
    // An option may have the name of a newer field, and must not pass for it.
    ...Object.fromEntries(option_names.map((option) => [option, null])),
    experiment_id: id,
    experiment: name,
    options: Object.fromEntries(option_names.map((option) => [option, row[option] ?? null])),
  }));

/** The rows of one experiment, or of several with a letter before each name, since names may repeat. */
export const resultsQuery = (experiments: NonEmpty<Experiment>, query: { reference: string; phase?: string }) =>
  queryOptions({
    queryKey: [...measuredKey(experiments[0].id), "results", query, experiments.map(({ id, name }) => [id, name])],
    queryFn: async ({ signal }) => {
      const apart = new Set(experiments.map(({ machine }) => machine?.id)).size > 1;
      const tables = experiments.map(async ({ id, name: own, machine, option_names }, index) => {
        const name = apart && machine ? `${own} on ${machine.name}` : own;
        const params = { path: pathOf(id), query };
        const rows = await body(api.GET("/api/v1/experiments/{experiment_id}/results", { params, signal }));
        return rowsOf(rows, { id, option_names, name: experiments.length > 1 ? lettered(name, index) : name });
      });
      return (await Promise.all(tables)).flat();
    },
    placeholderData: keepPreviousData,
    // Comparing thousands of rows with their last version costs more than drawing them again.
    structuralSharing: false,
  });

export const letterOf = (index: number) => String.fromCharCode(65 + index);
export const lettered = (name: string, index: number) => `${letterOf(index)}: ${name}`;

const WHILE_PENDING_MS = 2000;

/** The experiment that stands for a preset, and a rerun that may soon take its place. */
export const useLatestOfPreset = (name: string) =>
  useQuery({
    queryKey: [...LISTS_KEY, "latest", name],
    queryFn: () => body(api.GET("/api/v1/presets/{name}/latest", { params: { path: { name } } })),
    refetchInterval: ({ state: { data } }) => (data?.pending && data.pending !== data.shown ? WHILE_PENDING_MS : false),
  });

const previewOf = (spec: Spec, signal?: AbortSignal) =>
  body(api.POST("/api/v1/experiments/preview", { body: spec, signal }));

export const usePreview = (spec: Spec) =>
  useQuery({
    queryKey: ["preview", spec],
    queryFn: ({ signal }) => previewOf(spec, signal),
    placeholderData: keepPreviousData,
  });

const DOUBLE_CLICK_MS = 1000;
// Not a component's state: the second click of a pair may come after the answer to the first, and on another page.
let lastSubmitted = { text: "", at: -Infinity };

/** Warnings that a person must agree to before their spec is submitted. */
export interface Question {
  warnings: string[];
  agree: () => void;
  decline: () => void;
}

/** Whoever uses this must show its `question`, with `ConfirmRun`. */
export function useSubmit(onSubmitted?: (experiment: Experiment) => void) {
  const client = useQueryClient();
  const submission = useMutation({
    mutationFn: async ({ spec, agreed }: { spec: Spec; agreed: boolean }) => {
      // The preview on the page may still be that of the spec before the last key.
      const preview = agreed ? null : await previewOf(spec);
      if (preview?.ask_first && !preview.refusal) return { spec, warnings: preview.warnings };
      return { experiment: await body(api.POST("/api/v1/experiments", { body: spec })) };
    },
    onSuccess: ({ experiment }) => {
      if (!experiment) return;
      client.setQueryData(experimentQuery(experiment.id).queryKey, experiment);
      void client.invalidateQueries({ queryKey: LISTS_KEY });
      onSubmitted?.(experiment);
    },
  });
  function mutate(spec: Spec, agreed = false) {
    const now = { text: JSON.stringify([spec, agreed]), at: performance.now() };
    if (now.text === lastSubmitted.text && now.at - lastSubmitted.at < DOUBLE_CLICK_MS) return;
    lastSubmitted = now;
    submission.mutate({ spec, agreed });
  }
  function decline() {
    lastSubmitted.text = "";
    submission.reset();
  }
  const { data, error, isPending, variables } = submission;
  const question: Question | undefined = data?.warnings && {
    warnings: data.warnings,
    agree: () => mutate(data.spec, true),
    decline,
  };
  return { mutate, question, error, isPending, isSubmitted: data?.experiment !== undefined, spec: variables?.spec };
}

/** The spec that runs an experiment again, with its present tags and notes, and its name if a person gave one. */
export function specToRepeat({ spec, name, named, tags, notes }: Experiment): Spec | null {
  const own = { name: named ? name : null, tags: tags.length > 0 ? tags : null, notes: notes || null };
  return spec && Object.fromEntries(Object.entries({ ...spec, ...own }).filter(([, value]) => value !== null));
}

export function useCancel(id: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => body(api.POST("/api/v1/experiments/{experiment_id}/cancel", { params: { path: pathOf(id) } })),
    onSuccess: () => client.invalidateQueries({ queryKey: experimentQuery(id).queryKey }),
  });
}
