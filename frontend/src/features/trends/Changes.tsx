import { Button, Group, Text } from "@mantine/core";
import { useRights } from "@/shared/api/session";
import type { Trend, TrendChange } from "@/shared/api/types";
import { formatOf } from "@/shared/results/metrics";
import { Badge } from "@/shared/ui/Badge";
import { CommitName } from "@/shared/ui/CommitName";
import { type Column, DataTable } from "@/shared/ui/DataTable";
import { Problem } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { counted, formatDate, shortCommit } from "@/shared/units";
import { useBisect, useReview } from "./requests";
import { sizeOf } from "./toPlot";

interface Props {
  trend: Trend;
  show: (change: TrendChange) => void;
}

/** The change points of every case, largest first. */
export function Changes({ trend, show }: Props) {
  const [review, bisect] = [useReview(), useBisect()];
  const { maySubmit } = useRights();
  const format = formatOf(trend.measure);
  const dismissed = trend.changes.filter(({ decision }) => decision === "dismissed");
  const open = trend.changes.filter(({ decision }) => decision !== "dismissed");
  const action = (label: string, onClick: () => void) => (
    <Button size="compact-xs" variant="default" disabled={review.isPending || bisect.isPending} onClick={onClick}>
      {label}
    </Button>
  );

  const columns: Column<TrendChange>[] = [
    {
      title: "Change",
      cell: (one) => (
        <div style={{ whiteSpace: "nowrap" }}>
          <Badge color={one.worse === null ? "gray" : one.worse ? "red" : "teal"}>
            {sizeOf(one)}
            {one.worse !== null && (one.worse ? ", worse" : ", better")}
          </Badge>
          <div className="aside">
            {one.ratio !== null && `${sizeOf({ ratio: one.ratio_low })} to ${sizeOf({ ratio: one.ratio_high })}`}
          </div>
        </div>
      ),
    },
    {
      title: trend.by === "commit" ? "Commit and case" : "When, and which case",
      cell: (one) => (
        <div style={{ minWidth: "6rem", overflowWrap: "anywhere" }}>
          <Where trend={trend} change={one} />
          <div className="aside">
            {one.label}: {format(one.before)} to {format(one.after)} on {one.machine_name}
          </div>
        </div>
      ),
    },
    {
      title: "Review",
      cell: (one) => {
        const { decision, decided_by, bisection } = one;
        const decide = (decision: TrendChange["decision"]) => () => review.mutate({ ...one, decision });
        return (
          <Group gap={4}>
            {decision && <Badge color="gray">{`${decision}${decided_by ? ` by ${decided_by}` : ""}`}</Badge>}
            {maySubmit && decision && action("Undo", decide(null))}
            {maySubmit && !decision && action("Confirm", decide("confirmed"))}
            {maySubmit && !decision && action("Dismiss", decide("dismissed"))}
            {maySubmit && bisection && action("Bisect", () => bisect.mutate(bisection, { onSuccess: showJobs }))}
            {action("Zoom", () => show(one))}
          </Group>
        );
      },
    },
  ];
  return (
    <Section title="Change points">
      {open.length > 0 ? (
        <DataTable label="Change points" columns={columns} rows={open} pageSize={4} />
      ) : (
        <Text size="sm">
          None {dismissed.length > 0 ? "is left" : "is found"} in {trend.measure.title.toLowerCase()}. A step within the
          noise goes unseen, the more so where there are few points.
        </Text>
      )}
      {dismissed.length > 0 && (
        <details>
          <summary>{dismissed.length} dismissed</summary>
          <DataTable label="Dismissed change points" columns={columns} rows={dismissed} pageSize={8} />
        </details>
      )}
      <Problem error={review.error ?? bisect.error} />
    </Section>
  );
}

const showJobs = () => requestAnimationFrame(() => document.getElementById("commit-jobs")?.scrollIntoView());

function Where({ trend: { places, by }, change }: { trend: Trend; change: TrendChange }) {
  const [likeliest, before, after] = [change.place, change.surely_before, change.surely_after].map(
    (one) => places[one],
  );
  if (!likeliest || !before || !after) return null;
  const name = ({ commit, date }: typeof before) =>
    by === "commit" && commit ? shortCommit(commit) : formatDate(date);
  const range = `One of ${counted(change.suspects, by === "commit" ? "commit" : "experiment")}`;
  return (
    <div>
      {change.suspects > 1 ? (
        `${range} after ${name(before)}, up to ${name(after)}`
      ) : by === "commit" && likeliest.commit ? (
        <CommitName hash={likeliest.commit} subject={likeliest.subject} url={likeliest.url} />
      ) : (
        formatDate(likeliest.date)
      )}
      <div className="aside">
        {[by === "commit" && formatDate(likeliest.date), ...change.cautions].filter(Boolean).join(" · ")}
      </div>
    </div>
  );
}
