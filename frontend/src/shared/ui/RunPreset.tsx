import { Anchor, Button, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { explain } from "@/shared/api/client";
import { usePreview, useSubmit } from "@/shared/api/experiments";
import { useRights } from "@/shared/api/session";
import type { Experiment, Preset } from "@/shared/api/types";
import { counted, formatDuration, formatLimit } from "@/shared/units";
import { ConfirmRun } from "./ConfirmRun";

interface Props {
  preset: Preset;
  full?: boolean;
  label: string;
  /** Gives the time alone, without the number of cases. */
  brief?: boolean;
  onSubmitted?: (experiment: Experiment) => void;
}

/** One click to run a preset, with what it will cost under it. */
export function RunPreset({ preset, full = false, label, brief, onSubmitted }: Props) {
  const spec = (full && preset.full_spec) || preset.spec;
  const preview = usePreview(spec);
  const submit = useSubmit(onSubmitted);
  const { maySubmit } = useRights();
  const error = submit.error ?? (maySubmit ? preview.error : null);
  const passedLimit = preview.data?.refusal && preview.data.time_limit_s;
  const time = preview.data && formatDuration(preview.data.estimate_s);
  const cost = preview.data && (brief ? `About ${time}` : `${counted(preview.data.case_count, "case")}, about ${time}`);
  return (
    <Stack gap={4} maw="22rem">
      <Button
        variant={full ? "default" : "filled"}
        disabled={submit.isPending || !maySubmit || Boolean(passedLimit)}
        onClick={() => submit.mutate(spec)}
      >
        {label}
      </Button>
      <Text size="xs" ta="center" c={error ? "var(--mantine-color-error)" : "dimmed"}>
        {error ? explain(error) : maySubmit ? cost : "Running needs a token with the role submit"}
        {!error && passedLimit && `, over your time limit of ${formatLimit(passedLimit)}`}
        {" · "}
        <Anchor component={Link} inherit to={`/?preset=${preset.name}${full ? "&full=1" : ""}`}>
          Edit
        </Anchor>
      </Text>
      <ConfirmRun question={submit.question} />
    </Stack>
  );
}
