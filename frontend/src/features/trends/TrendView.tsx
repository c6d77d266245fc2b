import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { useNavigate } from "react-router";
import type { Trend, TrendChange, TrendChart, TrendLine } from "@/shared/api/types";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { experimentLink } from "@/shared/results/links";
import { PageTitle } from "@/shared/ui/PageTitle";
import { Section } from "@/shared/ui/Section";
import { counted } from "@/shared/units";
import type { UrlChanges } from "@/shared/useUrlState";
import { Changes } from "./Changes";
import { NoTrend } from "./NoTrend";
import { PlacesTable } from "./PlacesTable";
import { type Span, toPlot } from "./toPlot";

interface Props {
  trend: Trend;
  params: URLSearchParams;
  change: (changes: UrlChanges) => void;
}

// Choices beside the branches, under names that no branch can have.
const [ALL_BRANCHES, OVER_TIME] = ["*", ":time"];
const AROUND_A_CHANGE = 30;

export function TrendView({ trend, params, change }: Props) {
  const { title, places, charts, cases, pending } = trend;
  const navigate = useNavigate();
  const span = spanOf(params, places.length);
  const isZoomed = span[1] - span[0] < places.length;
  const unit = trend.by === "commit" ? "commit" : "experiment";
  const rewritten = places.filter(({ on_branch }) => !on_branch).length;
  const open = (chart: TrendChart) => (line: TrendLine, index: number) =>
    void navigate(experimentLink(line.experiment_id[index] ?? "", line.case[index], chart.phase));
  const show = ({ case: id, surely_before, surely_after }: TrendChange) =>
    change({
      case: cases.length > 1 ? String(id) : null,
      from: String(Math.max(0, surely_before - AROUND_A_CHANGE)),
      to: String(surely_after + AROUND_A_CHANGE),
    });

  return (
    <>
      <PageTitle title={`Trend: ${title}`} actions={<Controls {...{ trend, params, change }} />}>
        {counted(places.length - rewritten, unit)}
        {rewritten > 0 && `, and ${rewritten} no longer on the branch`} · {counted(cases.length, "case")}
        {pending > 0 && ` · still reading ${counted(pending, "experiment")}`}
      </PageTitle>
      {charts.length === 0 ? (
        <Section>
          <NoTrend title="No results here yet" />
        </Section>
      ) : (
        <>
          <Changes trend={trend} show={show} />
          {(isZoomed || charts.length < cases.length) && (
            <Group gap="xs">
              <Text size="sm">
                Showing {charts.length} of {counted(cases.length, "case")}, and {span[1] - span[0]} of{" "}
                {counted(places.length, unit)}.
              </Text>
              {isZoomed && (
                <Button size="compact-xs" variant="default" onClick={() => change({ from: null, to: null })}>
                  Show every {unit}
                </Button>
              )}
            </Group>
          )}
          <div className="columns" style={{ "--column": "34rem" } as React.CSSProperties}>
            {charts.map(
              (chart) =>
                chart.lines.length > 0 && (
                  <Section key={chart.id}>
                    <PlotFigure {...toPlot(trend, chart, span, open(chart))} height={230} />
                  </Section>
                ),
            )}
          </div>
          <PlacesTable trend={trend} span={span} />
        </>
      )}
    </>
  );
}

function spanOf(params: URLSearchParams, count: number): Span {
  const [from, to] = [Number(params.get("from")) || 0, Math.min(Number(params.get("to")) || count, count)];
  return 0 <= from && from < to ? [from, to] : [0, count];
}

function Controls({ trend, params, change }: Props) {
  const { branch, branches, measure, measures, cases, charts, has_commits } = trend;
  // Places and cases belong to one view.
  const view = (changes: UrlChanges) => change({ from: null, to: null, case: null, experiment: null, ...changes });
  const named = branch && branch !== ALL_BRANCHES && !branches.includes(branch) ? [branch] : [];
  return (
    <>
      {has_commits && (
        <NativeSelect
          size="xs"
          maw="14rem"
          label="Branch"
          value={branch ?? OVER_TIME}
          data={[
            ...named,
            ...branches,
            { value: ALL_BRANCHES, label: "Every commit, by date" },
            { value: OVER_TIME, label: "Every experiment, over time" },
          ]}
          onChange={({ currentTarget: { value } }) =>
            view(value === OVER_TIME ? { by: "time", branch: null } : { by: null, branch: value })
          }
        />
      )}
      <NativeSelect
        size="xs"
        label="Measure"
        value={measure.name}
        data={measures.map(({ name, title }) => ({ value: name, label: title }))}
        onChange={({ currentTarget }) => view({ measure: currentTarget.value })}
      />
      {cases.length > 1 && (
        <NativeSelect
          size="xs"
          maw="18rem"
          label="Case"
          value={params.get("case") ?? ""}
          data={[
            { value: "", label: params.has("case") || charts.length === cases.length ? "All" : "Several" },
            ...cases.map(({ id, label }) => ({ value: String(id), label })),
          ]}
          onChange={({ currentTarget }) => change({ case: currentTarget.value, experiment: null })}
        />
      )}
    </>
  );
}
