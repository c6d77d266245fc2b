import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import { lettered } from "@/shared/api/experiments";
import type { Comparison } from "@/shared/api/types";
import { experimentLink } from "@/shared/results/links";
import { DataTable } from "@/shared/ui/DataTable";
import { Section } from "@/shared/ui/Section";
import { capitalised, formatDate } from "@/shared/units";

export function Differences({ comparison: { experiments, differences } }: { comparison: Comparison }) {
  const dates = { subject: "created", values: experiments.map(({ created_at }) => formatDate(created_at)) };
  return (
    <Section title="What differs">
      <DataTable
        label="Differences"
        rows={[...differences, dates]}
        columns={[
          { title: "Subject", cell: ({ subject }) => <b>{capitalised(subject.replaceAll("_", " "))}</b> },
          ...experiments.map(({ id, name }, index) => ({
            title: (
              <Anchor component={Link} inherit to={experimentLink(id)}>
                {lettered(name, index)}
              </Anchor>
            ),
            cell: ({ values }: { values: string[] }) => values[index],
          })),
        ]}
      />
      {differences.length === 0 && <Text size="sm">The machine, the build and the options are the same.</Text>}
    </Section>
  );
}
