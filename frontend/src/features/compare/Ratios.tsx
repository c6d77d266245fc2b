import { Button, Text } from "@mantine/core";
import { useSearchParams } from "react-router";
import { letterOf } from "@/shared/api/experiments";
import type { Comparison } from "@/shared/api/types";
import { toCsv } from "@/shared/charts/csv";
import { save } from "@/shared/charts/exporting";
import { Badge } from "@/shared/ui/Badge";
import { type Column, DataTable } from "@/shared/ui/DataTable";
import { Empty } from "@/shared/ui/Empty";
import { Estimate } from "@/shared/ui/Estimate";
import { FlagAdvice } from "@/shared/ui/Flags";
import { Section } from "@/shared/ui/Section";
import { counted, formatInterval, formatRatio, formatTime } from "@/shared/units";

type ComparedRow = Comparison["rows"][number];

export function Ratios({ comparison }: { comparison: Comparison }) {
  const [params] = useSearchParams();
  const ofPhase = comparison.rows.filter((row) => row.phase === params.get("phase"));
  const unmatched = comparison.unmatched.flatMap((count, index) =>
    count ? [`${counted(count, "case")} of ${letterOf(index)}`] : [],
  );
  if (comparison.rows.length === 0) {
    return (
      <Section title="Matching cases">
        <Empty title="No case matches">These experiments share no measured case, so there are no ratios.</Empty>
      </Section>
    );
  }
  const places = [...comparison.experiments.keys()];
  const download = (
    <Button
      size="xs"
      variant="default"
      onClick={() => save(new Blob([ratiosCsv(comparison)], { type: "text/csv" }), "comparison", "csv")}
    >
      Ratios CSV
    </Button>
  );
  return (
    <Section title="Matching cases" actions={download}>
      <Text size="sm" c="dimmed">
        Each case against A&apos;s, with its 95% interval.
        {unmatched.length > 0 && ` Without a match: ${unmatched.join(", ")}.`}
      </Text>
      <DataTable
        label="Ratios"
        rows={ofPhase.length > 0 ? ofPhase : comparison.rows}
        columns={[
          {
            title: "Case",
            cell: (row) => (
              <>
                {row.label}
                <div className="aside">{row.phase}</div>
              </>
            ),
          },
          // The verdicts come before the times, so that a phone shows them.
          ...places.slice(1).map(verdictColumn),
          ...places.map(timeColumn),
        ]}
      />
      <FlagAdvice flags={["unpaired"]} />
    </Section>
  );
}

type Cell = NonNullable<ComparedRow["cells"][number]>;

const timeColumn = (index: number): Column<ComparedRow> => ({
  title: `Time of ${letterOf(index)}`,
  numeric: true,
  cell: ({ cells }) => <Estimate value={cells[index]?.median_ns} format={formatTime} />,
});

const verdictColumn = (index: number): Column<ComparedRow> => ({
  title: `${letterOf(index)} against A`,
  cell: ({ cells: { [index]: cell } }) => cell && <Verdict {...cell} />,
});

/** A ratio of times in words. A win is inverted, since 263× as fast is easier to read than 0.0038× as long. */
function Verdict({ ratio, ratio_low: low, ratio_high: high }: Cell) {
  if (ratio === null) return null;
  // A tie has no winner, so it has only its interval, and that always the same way round.
  if (low !== null && high !== null && low <= 1 && 1 <= high)
    return (
      <>
        <Badge color="gray">not told apart</Badge>
        <div className="aside">{formatInterval(low, high, formatRatio)} as long</div>
      </>
    );
  const [how, value, bounds] =
    ratio < 1
      ? ["fast", 1 / ratio, formatInterval(high && 1 / high, low && 1 / low, formatRatio)]
      : ["long", ratio, formatInterval(low, high, formatRatio)];
  return (
    <>
      {bounds ? (
        <Badge color={ratio < 1 ? "teal" : "red"}>{ratio < 1 ? "faster" : "slower"}</Badge>
      ) : (
        <Badge color="gray">too few rounds</Badge>
      )}{" "}
      <span className="estimate">
        {formatRatio(value)} as {how}
      </span>
      <div className="aside">{bounds}</div>
    </>
  );
}

function ratiosCsv({ experiments, rows }: Comparison): string {
  return toCsv([
    ["case", "phase", "experiment", "median_ns", "unpaired_ratio", "ratio_low", "ratio_high"],
    ...rows.flatMap(({ label, phase, cells }) =>
      cells.flatMap((cell, index) =>
        cell
          ? [[label, phase, experiments[index]?.name, cell.median_ns, cell.ratio, cell.ratio_low, cell.ratio_high]]
          : [],
      ),
    ),
  ]);
}
