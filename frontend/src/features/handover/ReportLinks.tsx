import { Button, Checkbox, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { API } from "@/shared/api/client";
import type { PageView } from "@/shared/results/pageView";

const REPORTS = [
  {
    label: "HTML report",
    file: "report.html",
    about: "One file with the answer, charts, tables, method and data. It opens without a server.",
  },
  {
    label: "LaTeX report",
    file: "report.zip",
    about: "The same for pdflatex, with each figure and table as a file for your own paper.",
  },
];

export function ReportLinks({ experimentId, view }: { experimentId: string; view: PageView }) {
  const [follows, setFollows] = useState(true);
  const query = follows ? new URLSearchParams(view.query) : "";
  return (
    <Stack>
      {view.choices.length > 0 && (
        <Checkbox
          label="Follow this page's view"
          description={follows ? view.choices.join(" · ") : "Every case and phase"}
          checked={follows}
          onChange={({ currentTarget }) => setFollows(currentTarget.checked)}
        />
      )}
      {REPORTS.map(({ label, file, about }) => (
        <div key={file}>
          <Button component="a" download href={`${API}/experiments/${experimentId}/${file}?${query}`}>
            {label}
          </Button>
          <Text size="sm" c="dimmed" mt={4}>
            {about}
          </Text>
        </div>
      ))}
    </Stack>
  );
}
