import { Button, Group, Stack, Text } from "@mantine/core";
import type { Question } from "@/shared/api/experiments";
import { Dialog } from "./Dialog";

/** Asks before a run that the server has warned of. */
export function ConfirmRun({ question }: { question: Question | undefined }) {
  if (!question) return null;
  return (
    <Dialog title="Run this experiment?" onClose={question.decline}>
      <Stack>
        {question.warnings.map((warning) => (
          <Text key={warning} size="sm">
            {warning}
          </Text>
        ))}
        <Group justify="flex-end">
          <Button variant="default" data-autofocus onClick={question.decline}>
            Go back
          </Button>
          <Button onClick={question.agree}>Run anyway</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
