import { Stack, Title } from "@mantine/core";
import { memo } from "react";
import { rowsOf } from "@/shared/api/experiments";
import type { ImportPreview } from "@/shared/api/types";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { unique } from "@/shared/collections";
import { statisticOf } from "@/shared/results/captions";
import { dimensionsOf, labelOf, naming, WORKERS } from "@/shared/results/dimensions";
import { DataTable } from "@/shared/ui/DataTable";
import { Estimate } from "@/shared/ui/Estimate";
import { counted, formatPercent, formatRatio, formatTime } from "@/shared/units";
import { toPlot } from "./toPlot";

type Props = { experiment: ImportPreview["experiments"][number] };

/** The cases and the chart that the import would give. Typing a name must not draw them again. */
export const PreviewedCases = memo(function PreviewedCases({ experiment }: Props) {
  const { name, case_count, already_present, results } = experiment;
  const rows = rowsOf(results, experiment);
  const named = naming(dimensionsOf(rows), rows).filter((one) => one !== WORKERS);
  const { plot, shown, count } = toPlot(rows, named);
  const [baseline, ...others] = unique(rows.flatMap((row) => row.baseline ?? []));
  const caption = [
    plot.y.parity && `Baseline: ${others.length > 0 ? "as the table of cases says" : baseline}.`,
    statisticOf(rows),
    shown < count && `The first ${shown} of ${count} are drawn.`,
  ];
  return (
    <Stack gap="xs">
      <Title order={3}>
        {name}: {counted(case_count, "case")}
        {already_present && ", already here"}
      </Title>
      <div className="columns" style={{ "--column": "24rem" } as React.CSSProperties}>
        {count > 0 && (
          <PlotFigure title={plot.y.title} caption={caption.filter(Boolean).join(" ")} plot={plot} height={250} />
        )}
        <Stack gap="xs" miw={0}>
          <DataTable
            label="Cases"
            rows={rows}
            pageSize={8}
            columns={[
              { title: "Case", cell: (row) => labelOf(row, named) || row.algorithm },
              { title: "Rounds", numeric: true, cell: (row) => row.rounds },
              { title: "Time", numeric: true, cell: (row) => <Estimate value={row.median_ns} format={formatTime} /> },
              { title: "Speedup", numeric: true, cell: (row) => <Estimate value={row.speedup} format={formatRatio} /> },
              {
                title: "Efficiency",
                numeric: true,
                cell: (row) => <Estimate value={row.efficiency} format={formatPercent} />,
              },
              others.length > 0 && { title: "Baseline", cell: (row) => <span className="aside">{row.baseline}</span> },
            ]}
          />
        </Stack>
      </div>
    </Stack>
  );
});
