import { Alert, Button, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useNavigate } from "react-router";
import { explain, Refusal } from "@/shared/api/client";
import { usePreview, useSubmit } from "@/shared/api/experiments";
import { useRights } from "@/shared/api/session";
import type { Catalogue, Spec } from "@/shared/api/types";
import { experimentLink } from "@/shared/results/links";
import { ConfirmRun } from "@/shared/ui/ConfirmRun";
import { Problem } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import "./form.css";
import { PlanSummary } from "./PlanSummary";
import { algorithmOf } from "./spec";
import { SpecAsText } from "./SpecAsText";
import { SpecFields } from "./SpecFields";
import { useDraft } from "./useDraft";

const PREVIEW_DELAY_MS = 200;

interface Props {
  catalogue: Catalogue;
  initial: Spec;
  /** Names where `initial` came from. Each origin has a draft of its own. */
  origin: string;
}

export function ExperimentForm({ catalogue, initial, origin }: Props) {
  const navigate = useNavigate();
  const draft = useDraft(initial, origin);
  const { spec, unread, unreadable } = draft;
  const preview = usePreview(useDebouncedValue(spec, PREVIEW_DELAY_MS)[0]);
  const submit = useSubmit(({ id }) => void navigate(experimentLink(id)));
  const error = (submit.spec === spec ? submit.error : null) ?? preview.error;
  const overLimit = Boolean(preview.data?.refusal);
  const { maySubmit } = useRights();
  const algorithm = algorithmOf(spec, catalogue);

  return (
    <div className="experiment-form" data-yaml-only={algorithm ? undefined : ""}>
      <Section>
        {algorithm && unreadable && (
          <Alert color="yellow" p="xs">
            The fields wait until the YAML can be read.{" "}
            <button type="button" className="link-button" onClick={() => draft.change(spec)}>
              Go back to the last YAML that could
            </button>
          </Alert>
        )}
        {algorithm ? (
          <fieldset disabled={unread} aria-label="Spec">
            <SpecFields
              catalogue={catalogue}
              algorithm={algorithm}
              spec={spec}
              refusals={[...draft.problems, ...(error instanceof Refusal ? [error] : [])]}
              onChange={draft.change}
            />
          </fieldset>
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
        {preview.data && !error && !unreadable && <PlanSummary preview={preview.data} />}
        <Problem error={error} />
        <Button
          size="lg"
          disabled={unread || submit.isPending || submit.isSubmitted || !maySubmit || overLimit}
          onClick={() => submit.mutate(spec)}
        >
          Run
        </Button>
        <ConfirmRun question={submit.question} />
        {!maySubmit && (
          <Text size="sm" c="dimmed">
            You may read here. Running needs a token with the role submit.
          </Text>
        )}
        {draft.edited && (
          <Button size="compact-sm" variant="subtle" onClick={draft.reset}>
            Undo all changes
          </Button>
        )}
      </Section>
      <Section>
        <SpecAsText
          spec={unread ? null : spec}
          yaml={draft.yaml}
          error={unreadable ? explain(unreadable) : undefined}
          onType={draft.type}
        />
      </Section>
    </div>
  );
}
