import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import type { Trend, TrendChart } from "@/shared/api/types";
import { experimentLink } from "@/shared/results/links";
import { formatOf } from "@/shared/results/metrics";
import { Badge } from "@/shared/ui/Badge";
import { CommitName } from "@/shared/ui/CommitName";
import { DataTable } from "@/shared/ui/DataTable";
import { Section } from "@/shared/ui/Section";
import { formatDate, formatInterval } from "@/shared/units";
import { nameOf, type Span } from "./toPlot";

/** The commits or experiments in view, latest first, with the values of the cases that are drawn. */
export function PlacesTable({ trend, span }: { trend: Trend; span: Span }) {
  const { places, charts, by } = trend;
  const title = by === "commit" ? "Commits" : "Experiments";
  const drawn = new Set(charts.flatMap(({ lines, failures }) => [...lines, ...failures].flatMap(({ place }) => place)));
  // A commit without a value still belongs to the history. An experiment on other cases does not.
  const rows = [...places.entries()]
    .slice(...span)
    .filter(([index]) => by === "commit" || drawn.has(index))
    .toReversed();
  return (
    <Section title={title}>
      <DataTable
        label={title}
        rows={rows}
        rowKey={([index]) => index}
        pageSize={15}
        columns={[
          trend.has_commits && {
            title: "Commit",
            cell: ([, { commit, subject, url, on_branch, date }]) => (
              <div style={{ minWidth: "9rem", overflowWrap: "anywhere" }}>
                {commit && <CommitName hash={commit} subject={subject} url={url} />}{" "}
                {!on_branch && <Badge color="gray">no longer on the branch</Badge>}
                <div className="aside">{formatDate(date)}</div>
              </div>
            ),
          },
          !trend.has_commits && {
            title: "Date",
            cell: ([, { date }]) => <div style={{ minWidth: "6.5rem" }}>{formatDate(date)}</div>,
          },
          ...charts.map((chart) => ({
            title: chart.label,
            numeric: true,
            cell: ([place]: (typeof rows)[number]) => <Values {...{ trend, chart, place }} />,
          })),
        ]}
      />
    </Section>
  );
}

function Values({ trend, chart, place }: { trend: Trend; chart: TrendChart; place: number }) {
  const format = formatOf(trend.measure);
  const failures = chart.failures.filter((one) => one.place === place);
  return (
    <>
      {chart.lines.map((line, key) => {
        const index = line.place.indexOf(place);
        const [id, value] = [line.experiment_id[index], line.value[index]];
        if (id === undefined || value === undefined) return null;
        const interval = formatInterval(line.low[index], line.high[index], format);
        const version = line.versions.length > 1 && line.versions.find((one) => one.place === place)?.version;
        const notes = [interval, chart.lines.length > 1 && nameOf(line, chart.lines), version];
        return (
          <div key={key}>
            <Anchor component={Link} to={experimentLink(id, line.case[index], chart.phase)} fw={600} inherit>
              {format(value)}
            </Anchor>
            <div className="aside">{notes.filter(Boolean).join(" · ")}</div>
          </div>
        );
      })}
      {failures.map(({ experiment_id, case: number, error }) => (
        <Link key={experiment_id} to={experimentLink(experiment_id, number, chart.phase)} title={error}>
          <Badge color="red">broken</Badge>
        </Link>
      ))}
    </>
  );
}
