import { Group, NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { memo } from "react";
import { resultsQuery } from "@/shared/api/experiments";
import { useCatalogue } from "@/shared/api/installation";
import type { Catalogue, Experiment, Row } from "@/shared/api/types";
import { BarsFigure } from "@/shared/charts/BarsFigure";
import { isPresent, unique } from "@/shared/collections";
import { statisticOf } from "@/shared/results/captions";
import { lengthUnit } from "@/shared/results/dimensions";
import { Empty } from "@/shared/ui/Empty";
import { Facts } from "@/shared/ui/Facts";
import { FlagAdvice } from "@/shared/ui/Flags";
import { LeftOutList } from "@/shared/ui/LeftOutList";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { formatCount, formatInterval, formatRate, formatRatio } from "@/shared/units";
import { useUrlState } from "@/shared/useUrlState";

import { type Ranking, rankings } from "./rankings";

const FASTEST = "fastest";

export function LibraryRankings({ experiment }: { experiment: Experiment }) {
  const [params, change] = useUrlState();
  const reference = params.get("reference") ?? FASTEST;
  return (
    <Loaded query={useQuery(resultsQuery([experiment], { reference }))}>
      {(rows) => (
        <>
          <Group>
            <NativeSelect
              label="Baseline"
              value={reference}
              onChange={(event) => change({ reference: event.currentTarget.value })}
              data={[
                { value: FASTEST, label: "The fastest of each operation" },
                ...unique(rows.map((row) => row.implementation).filter(isPresent)),
              ]}
            />
          </Group>
          <Operations rows={rows} />
          <FlagAdvice flags={unique(rows.flatMap((row) => row.flags))} />
          <LeftOutList leftOut={experiment.left_out} />
        </>
      )}
    </Loaded>
  );
}

// Progress arrives several times a second, and must not redraw the charts.
const Operations = memo(function Operations({ rows }: { rows: Row[] }) {
  const catalogue = useCatalogue().data;
  const ranked = rankings(rows, catalogue);
  if (ranked.length === 0) return <Empty title="No timings yet" />;
  return (
    <div className="columns" style={{ "--column": "28rem" } as React.CSSProperties}>
      {ranked.map((ranking) => (
        <Operation key={`${ranking.title} ${ranking.rows[0].message_length}`} ranking={ranking} catalogue={catalogue} />
      ))}
    </div>
  );
});

function Operation({
  ranking: { title, rows, missing },
  catalogue,
}: {
  ranking: Ranking;
  catalogue: Catalogue | undefined;
}) {
  const [first] = rows;
  const unit = lengthUnit(first, catalogue);
  const bars = rows.map((row, place) => ({
    name: `${place + 1}. ${row.implementation}${standing(row)}`,
    value: row.throughput_per_s ?? 0,
    low: row.throughput_low_per_s,
    high: row.throughput_high_per_s,
    note: [row.library ?? row.kernel, row.work, ...row.flags].filter(Boolean).join(" · "),
  }));
  const baseline =
    first.baseline_case === null
      ? "The baseline does not offer this operation."
      : `Baseline: ${rows.find((row) => row.case === first.baseline_case)?.implementation ?? first.baseline}.`;
  return (
    <Section>
      <BarsFigure
        title={title}
        caption={`Throughput over ${formatCount(first.message_length ?? 1)} ${unit ?? "items"}. ${baseline} ${statisticOf(rows)}`}
        measure={{
          title: "Throughput",
          unit: `${unit ?? "items"} per second`,
          format: (rate) => formatRate(rate, unit),
        }}
        bars={bars}
      />
      {missing.length > 0 && (
        <details>
          <summary>Missing: {missing.map(({ implementation }) => implementation).join(", ")}</summary>
          <Facts facts={Object.fromEntries(missing.map(({ implementation, reason }) => [implementation, reason]))} />
        </details>
      )}
    </Section>
  );
}

function standing(row: Row): string {
  if (row.case === row.baseline_case) return ", the baseline";
  if (row.speedup === null) return "";
  const interval = formatInterval(row.speedup_low, row.speedup_high, formatRatio);
  return `, ${formatRatio(row.speedup)} as fast${interval ? ` (${interval})` : ""}`;
}
