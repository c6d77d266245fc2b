import { useSessionStorage } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, body, Refusal } from "@/shared/api/client";
import type { Spec } from "@/shared/api/types";
import { toYaml } from "./specText";

interface Draft {
  /** What the fields show. With `typed`, it is the last that could be read. */
  spec: Spec;
  /** The YAML as it was typed, until a field changes. */
  typed?: string;
}

const useReading = (text: string) =>
  useQuery({
    queryKey: ["reading", text],
    queryFn: ({ signal }) => {
      const headers = { "Content-Type": "application/yaml" };
      return body(api.POST("/api/v1/specs/read", { body: {}, bodySerializer: () => text, headers, signal }));
    },
    placeholderData: keepPreviousData,
  });

/** The spec being written, as fields and as YAML. It outlasts a reload and a visit to another page of the same tab. */
export function useDraft(initial: Spec, key: string) {
  const [stored, store] = useSessionStorage<Draft | null>({
    key: `draft?${key}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  // A stored spec may be spelled in any way too, so the first one is read as if it had been typed.
  const draft = stored ?? { spec: initial, typed: toYaml(initial) };
  const yaml = draft.typed ?? toYaml(draft.spec);
  const reading = useReading(yaml);
  const read = draft.typed === undefined || reading.isPlaceholderData ? undefined : reading.data?.spec;
  const spec: Spec = read ?? draft.spec;

  const edited = stored !== null;
  useEffect(() => {
    if (edited && read) store((now) => now && { ...now, spec: read });
  }, [edited, read, store]);

  const unread = draft.typed !== undefined && read === undefined;
  return {
    spec,
    yaml,
    edited,
    /** The YAML says something that the fields do not show yet, so changing one would lose it. */
    unread,
    /** Why it stays unread. */
    unreadable: unread ? reading.error : null,
    problems: reading.data?.problems.map(({ detail, field }) => new Refusal(detail, 422, field)) ?? [],
    change: (changed: Spec) => store({ spec: changed }),
    type: (typed: string) => store({ spec, typed }),
    reset: () => store(null),
  };
}
