import { Group, NativeSelect } from "@mantine/core";
import { memo } from "react";
import type { Experiment, Ranking } from "@/shared/api/types";
import { BarsFigure } from "@/shared/charts/BarsFigure";
import { isPresent, unique } from "@/shared/collections";
import { statisticOf } from "@/shared/results/captions";
import { ownFlags } from "@/shared/results/flags";
import { speedBar } from "@/shared/results/speeds";
import { Empty } from "@/shared/ui/Empty";
import { Facts } from "@/shared/ui/Facts";
import { FlagAdvice } from "@/shared/ui/Flags";
import { LeftOutList } from "@/shared/ui/LeftOutList";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { counted, formatRate, formatRatio } from "@/shared/units";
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

// Progress arrives more often than results, and must not redraw the charts.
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

function Operation({ ranking: { title, length_unit, baseline, places, missing } }: { ranking: Ranking }) {
  const rows = places.map(({ row }) => row);
  const [first] = rows;
  if (!first) return null;
  const unit = length_unit ?? "items";
  const bars = places.map(({ row, same_code, work, speed, rank, tied }) => {
    const name = namesOf(row.implementation, same_code);
    const rate = formatRate(row.throughput_per_s ?? 0, unit);
    const code = row.library ?? [BENCHMARK_CODE, row.kernel].filter(Boolean).join(": ");
    const notes = [code, work, ...ownFlags(row, rows)];
    return speedBar({ name, rank, tied, speed, rate, notes, baseline: speed === null }, places);
  });
  const against = `Speed against ${baseline}`;
  const length = counted(first.message_length ?? 1, unit.replace(/s$/, ""), unit);
  return (
    <Section>
      <BarsFigure
        title={title}
        caption={`${against}, over ${length}. ${statisticOf(rows)}`}
        measure={{ title: against, format: formatRatio, parity: 1 }}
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
