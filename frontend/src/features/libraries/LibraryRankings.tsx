import { Group, NativeSelect } from "@mantine/core";
import { memo } from "react";
import type { Experiment, Ranking, Ratio } from "@/shared/api/types";
import { BarsFigure } from "@/shared/charts/BarsFigure";
import { isPresent, unique } from "@/shared/collections";
import { statisticOf } from "@/shared/results/captions";
import { Empty } from "@/shared/ui/Empty";
import { Facts } from "@/shared/ui/Facts";
import { FlagAdvice } from "@/shared/ui/Flags";
import { LeftOutList } from "@/shared/ui/LeftOutList";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { formatCount, formatInterval, formatRate, formatRatio } from "@/shared/units";
import { useUrlState } from "@/shared/useUrlState";
import { useRankings } from "./requests";
import { BENCHMARK_CODE, namesOf } from "./words";

const FASTEST = "fastest";

export function LibraryRankings({ experiment }: { experiment: Experiment }) {
  const [params, change] = useUrlState();
  const reference = params.get("reference") ?? FASTEST;
  return (
    <Loaded query={useRankings(experiment.id, reference)}>
      {(rankings) => {
        const rows = rankings.flatMap(({ places }) => places.map(({ row }) => row));
        return (
          <>
            <Group>
              <NativeSelect
                label="Baseline"
                value={reference}
                onChange={(event) => change({ reference: event.currentTarget.value })}
                data={[
                  { value: FASTEST, label: "The fastest of each operation" },
                  ...unique([reference, ...rows.map((row) => row.implementation)].filter(isPresent))
                    .filter((name) => name !== FASTEST)
                    .sort(),
                ]}
              />
            </Group>
            <Operations rankings={rankings} />
            <FlagAdvice flags={unique(rows.flatMap((row) => row.flags))} />
            <LeftOutList leftOut={experiment.left_out} />
          </>
        );
      }}
    </Loaded>
  );
}

// Progress arrives several times a second, and must not redraw the charts.
const Operations = memo(function Operations({ rankings }: { rankings: Ranking[] }) {
  if (rankings.length === 0) return <Empty title="No timings yet" />;
  return (
    <div className="columns" style={{ "--column": "28rem" } as React.CSSProperties}>
      {rankings.map((ranking) => (
        <Operation key={`${ranking.title} ${ranking.places[0]?.row.message_length}`} ranking={ranking} />
      ))}
    </div>
  );
});

function Operation({ ranking: { title, length_unit, places, missing } }: { ranking: Ranking }) {
  const rows = places.map(({ row }) => row);
  const [first] = rows;
  if (!first) return null;
  const unit = length_unit ?? "items";
  const bars = places.map(({ row, same_code, speed }, place) => ({
    name: `${place + 1}. ${namesOf(row.implementation, same_code)}`,
    baseline: row.case === row.baseline_case,
    tied: intervalOf(speed) !== null && !speed?.decided,
    value: row.throughput_per_s ?? 0,
    low: row.throughput_low_per_s,
    high: row.throughput_high_per_s,
    note: [
      row.case !== row.baseline_case && standing(speed),
      row.library ?? [BENCHMARK_CODE, row.kernel].filter(Boolean).join(": "),
      row.work,
      ...row.flags,
    ]
      .filter(Boolean)
      .join(" · "),
  }));
  const baseline =
    first.baseline_case === null
      ? "The baseline does not offer this operation."
      : `Baseline: ${rows.find((row) => row.case === first.baseline_case)?.implementation ?? first.baseline}.`;
  return (
    <Section>
      <BarsFigure
        title={title}
        caption={`Throughput over ${formatCount(first.message_length ?? 1)} ${unit}. ${baseline} ${statisticOf(rows)}`}
        measure={{ title: "Throughput", unit: `${unit} per second`, format: (rate) => formatRate(rate, unit) }}
        bars={bars}
      />
      {missing.length > 0 && (
        <details>
          <summary>Missing: {missing.map(({ name }) => name).join(", ")}</summary>
          <Facts facts={Object.fromEntries(missing.map(({ name, reason }) => [name, reason]))} />
        </details>
      )}
    </Section>
  );
}

const intervalOf = (speed: Ratio | null) => formatInterval(speed?.low, speed?.high, formatRatio);

function standing(speed: Ratio | null): string {
  const interval = intervalOf(speed);
  if (!speed || !interval) return "";
  return `${speed.decided ? `${formatRatio(speed.value)} as fast` : "Cannot be told from the baseline"} (${interval})`;
}
