import { Text } from "@mantine/core";
import type { ExperimentSummary, Standings } from "@/shared/api/types";
import { BarsFigure } from "@/shared/charts/BarsFigure";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { groupsOf, type NonEmpty } from "@/shared/collections";
import { mediansOf } from "@/shared/results/captions";
import { speedBar } from "@/shared/results/speeds";
import { Section } from "@/shared/ui/Section";
import { formatRate, formatRatio } from "@/shared/units";
import { Implementations } from "./Implementations";
import { toScalingPlot, toSizePlot } from "./toPlots";
import { originOf } from "./words";

const CHART_HEIGHT = 250;

interface Props {
  /** The server's standings, and the client's. */
  parties: NonEmpty<Standings>;
  experiment: ExperimentSummary;
}

export function Family({ parties, experiment }: Props) {
  const [{ family, contenders, missing }] = parties;
  const [title, output] = family === "signature" ? ["Signatures", "signature"] : ["Key exchange", "reply"];
  const best = parties.flatMap((party) => party.contenders.flatMap(({ libraries }) => libraries.slice(0, 1)));
  const statistic = mediansOf(
    best,
    best.some(({ per_s }) => per_s.low !== null),
  );
  const timings = best.flatMap((entry) => [entry, ...entry.scaling]);
  const basis = `Each algorithm in its best library. ${statistic} ${originOf(timings, experiment)}`;
  const plots = [
    { title: `${title}: speed against size`, plot: toSizePlot(parties, output), caption: `On one core. ${basis}` },
    { title: `${title}: scaling`, plot: toScalingPlot(parties), caption: `Against one thread. ${basis}` },
  ];
  return (
    <Section title={title}>
      <div className="columns parties">
        {parties.map((party) => (
          <StandingsBars key={party.party} standings={party} basis={basis} />
        ))}
      </div>
      <div>
        {contenders.map(({ name }) => (
          <Implementations key={name} name={name} output={output} parties={parties} experimentId={experiment.id} />
        ))}
      </div>
      {groupsOf(missing, ({ reason }) => reason).map(([reason, same]) => (
        <Text key={reason} size="sm" c="dimmed">
          {same.map(({ name }) => name).join(", ")}: {reason}.
        </Text>
      ))}
      {plots.map((one) => one.plot.panels.length > 0 && <PlotFigure key={one.title} height={CHART_HEIGHT} {...one} />)}
    </Section>
  );
}

function StandingsBars({ standings: { title, contenders }, basis }: { standings: Standings; basis: string }) {
  const timed = contenders.flatMap((contender) => contender.libraries.slice(0, 1).map((best) => ({ contender, best })));
  const bars = timed.flatMap(({ contender, best }, place) => {
    const [name, rate] = [`${contender.name} in ${best.implementation}`, formatRate(best.per_s.value)];
    const batch = Math.max(...best.operations.map(({ latency_batch }) => latency_batch ?? 1));
    const notes = [batch > 1 && `${batch} at once`, contender.options, contender.unranked];
    const baseline = place === 0;
    return contender.speed || baseline ? speedBar({ ...contender, name, rate, notes, baseline }, contenders) : [];
  });
  const [first] = timed;
  if (!first) return null;
  const against = `Speed against ${first.contender.name} in ${first.best.implementation}`;
  return (
    <BarsFigure
      title={title}
      caption={`${against}, on one core. ${basis}`}
      measure={{ title: against, format: formatRatio, parity: 1 }}
      bars={bars}
    />
  );
}
