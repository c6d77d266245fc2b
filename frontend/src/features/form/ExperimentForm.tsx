import { Button, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import { useNavigate } from "react-router";
import { Refusal } from "@/shared/api/client";
import { usePreview, useSubmit } from "@/shared/api/experiments";
import { useRights } from "@/shared/api/session";
import type { Catalogue, Spec } from "@/shared/api/types";
import { experimentLink } from "@/shared/results/links";
import { Problem } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import "./form.css";
import { PlanSummary } from "./PlanSummary";
import { algorithmOf } from "./spec";
import { SpecAsText } from "./SpecAsText";
import { SpecFields } from "./SpecFields";
import { fromYaml, toYaml } from "./specText";

const PREVIEW_DELAY_MS = 200;

interface Draft {
  spec: Spec;
  /** The YAML as it was typed, until a field changes. While it does not parse, `spec` is the last that did. */
  typed?: string;
  syntaxError?: string;
}

export function ExperimentForm({ catalogue, initial }: { catalogue: Catalogue; initial: Spec }) {
  const navigate = useNavigate();
  const [{ spec, typed, syntaxError }, setDraft] = useState<Draft>({ spec: initial });
  const preview = usePreview(useDebouncedValue(spec, PREVIEW_DELAY_MS)[0]);
  const submit = useSubmit(({ id }) => void navigate(experimentLink(id)));
  const error = (submit.variables === spec ? submit.error : null) ?? preview.error;
  const { maySubmit } = useRights();
  const algorithm = algorithmOf(spec, catalogue);

  function type(text: string) {
    try {
      setDraft({ spec: fromYaml(text), typed: text });
    } catch (problem) {
      setDraft({ spec, typed: text, syntaxError: (problem as Error).message });
    }
  }

  return (
    <div className="experiment-form" data-yaml-only={algorithm ? undefined : ""}>
      <Section>
        {algorithm ? (
          <SpecFields
            catalogue={catalogue}
            algorithm={algorithm}
            spec={spec}
            refusal={error instanceof Refusal ? error : null}
            onChange={(changed) => setDraft({ spec: changed })}
          />
        ) : (
          <Stack gap="xs">
            <Text fw={600}>Edit this spec as YAML</Text>
            <Text size="sm" c="dimmed">
              The fields show one grid of one algorithm. They return when the spec names a single algorithm and has no
              sweeps.
            </Text>
          </Stack>
        )}
      </Section>
      <Section>
        {preview.data && !error && !syntaxError && <PlanSummary preview={preview.data} />}
        <Problem error={error} />
        <Button
          size="lg"
          disabled={syntaxError !== undefined || submit.isPending || submit.isSuccess || !maySubmit}
          onClick={() => submit.mutate(spec)}
        >
          Run
        </Button>
        {!maySubmit && (
          <Text size="sm" c="dimmed">
            You may read here. Running needs a token with the role submit.
          </Text>
        )}
      </Section>
      <Section>
        <SpecAsText spec={spec} yaml={typed ?? toYaml(spec)} error={syntaxError} onType={type} />
      </Section>
    </div>
  );
}
