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
import { counted, formatRatio, formatTime } from "@/shared/units";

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
        Each ratio is a time over A&apos;s, with its 95% interval, so below 1 is faster.
        {unmatched.length > 0 && ` Without a match: ${unmatched.join(", ")}.`}
      </Text>
      <DataTable
        label="Ratios"
        rows={ofPhase.length > 0 ? ofPhase : comparison.rows}
        columns={[
          { title: "Case", cell: (row) => <div style={{ minWidth: "10rem" }}>{row.label}</div> },
          { title: "Phase", cell: (row) => row.phase },
          ...comparison.experiments.flatMap((_, index) => columnsOf(index)),
        ]}
      />
      <FlagAdvice flags={["unpaired"]} />
    </Section>
  );
}

function columnsOf(index: number): Column<ComparedRow>[] {
  const letter = letterOf(index);
  const time: Column<ComparedRow> = {
    title: `Time of ${letter}`,
    numeric: true,
    cell: ({ cells }) => <Estimate value={cells[index]?.median_ns} format={formatTime} />,
  };
  if (index === 0) return [time];
  return [
    time,
    {
      title: `${letter} over A`,
      numeric: true,
      cell: ({ cells: { [index]: cell } }) => (
        <Estimate value={cell?.ratio} low={cell?.ratio_low} high={cell?.ratio_high} format={formatRatio} />
      ),
    },
    {
      title: `${letter} is`,
      cell: ({ cells: { [index]: cell } }) => cell && <Direction low={cell.ratio_low} high={cell.ratio_high} />,
    },
  ];
}

function Direction({ low, high }: { low: number | null; high: number | null }) {
  if (low === null || high === null) return <Badge color="gray">too few rounds</Badge>;
  if (low > 1) return <Badge color="red">slower</Badge>;
  return high < 1 ? <Badge color="teal">faster</Badge> : <Badge color="gray">not told apart</Badge>;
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
