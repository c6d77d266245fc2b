import { Stack, Text } from "@mantine/core";
import type { Finding } from "@/shared/api/types";
import { ALL } from "./address";
import type { View } from "./view";

const MOST_AT_ONCE = 4;

/** The server's sentences about the cases on the chart. */
export function Findings({ findings, view }: { findings: Finding[]; view: View }) {
  const onChart = new Set(view.rows.map((row) => row.case));
  const sentences = findings
    .filter((finding) => finding.cases.some((number) => onChart.has(number)))
    .map(({ phase, work, best_case, sentence }) => {
      const subject = [work, view.phase.chosen === ALL && phase].filter(Boolean).join(", ");
      return (
        <Text key={`${phase} ${best_case}`} className="finding">
          {subject && <b>{subject}. </b>}
          {sentence}
        </Text>
      );
    });
  if (sentences.length === 0) return null;
  return (
    <Stack gap="xs" className="findings">
      {sentences.slice(0, MOST_AT_ONCE)}
      {sentences.length > MOST_AT_ONCE && (
        <details>
          <summary>{sentences.length - MOST_AT_ONCE} more</summary>
          <Stack gap="xs" mt="xs">
            {sentences.slice(MOST_AT_ONCE)}
          </Stack>
        </details>
      )}
    </Stack>
  );
}
