import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import { trendLink } from "@/shared/results/links";
import { DataTable } from "@/shared/ui/DataTable";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { formatCount, formatDate } from "@/shared/units";
import { NoTrend } from "./NoTrend";
import { useTrends } from "./requests";

export function TrendList() {
  return (
    <Section>
      <Loaded query={useTrends()}>
        {(trends) =>
          trends.length === 0 ? (
            <NoTrend title="No results yet" />
          ) : (
            <DataTable
              label="Trends"
              rows={trends}
              columns={[
                {
                  title: "Name",
                  cell: ({ algorithm, title }) => (
                    <Anchor component={Link} to={trendLink(algorithm)} fw={600} inherit>
                      {title}
                    </Anchor>
                  ),
                },
                { title: "Kind", cell: ({ built_in }) => (built_in ? "Built in" : "Program") },
                { title: "Experiments", numeric: true, cell: ({ experiments }) => formatCount(experiments) },
                { title: "Latest", cell: ({ latest }) => formatDate(latest) },
              ]}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
