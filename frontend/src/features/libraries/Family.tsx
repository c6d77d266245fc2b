import { Text } from "@mantine/core";
import type { Contender, ExperimentSummary, Standings } from "@/shared/api/types";
import { BarsFigure } from "@/shared/charts/BarsFigure";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { type NonEmpty, unique } from "@/shared/collections";
import { Section } from "@/shared/ui/Section";
import { formatRatio } from "@/shared/units";
import { Implementations } from "./Implementations";
import { toScalingPlot, toSizePlot } from "./toPlots";
import { BENCHMARK_CODE, formatPerSecond, latencyOf, speedInWords, statisticOf } from "./words";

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
  const flags = unique(best.flatMap((entry) => [entry, ...entry.scaling]).flatMap((timing) => timing.flags));
  const basis = [
    "Each algorithm in its best library.",
    statisticOf(best),
    experiment.machine && `Measured on ${experiment.machine.name}.`,
    flags.length > 0 && `Flags: ${flags.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
  const plots = [
    { title: `${title}: speed against size`, plot: toSizePlot(parties, output), caption: `On one core. ${basis}` },
    { title: `${title}: scaling`, plot: toScalingPlot(parties), caption: `Against one thread. ${basis}` },
  ];
  return (
    <Section title={title}>
      <div className="columns parties">
        {parties.map((party) => (
          <Race key={party.party} standings={party} basis={basis} />
        ))}
      </div>
      <div>
        {contenders.map(({ name }) => (
          <Implementations key={name} name={name} parties={parties} experimentId={experiment.id} />
        ))}
      </div>
      {missing.map(({ name, reason }) => (
        <Text key={name} size="sm" c="dimmed">
          {name} is missing: {reason}.
        </Text>
      ))}
      {plots.map((one) => one.plot.panels.length > 0 && <PlotFigure key={one.title} height={CHART_HEIGHT} {...one} />)}
    </Section>
  );
}

function Race({ standings: { title, contenders }, basis }: { standings: Standings; basis: string }) {
  const bars = contenders.flatMap((contender, place) => {
    const [best] = contender.libraries;
    return best
      ? { name: `${place + 1}. ${contender.name} in ${best.implementation}`, ...best.per_s, note: noteOn(contender) }
      : [];
  });
  if (bars.length === 0) return null;
  const measure = { title: "Speed", unit: "per second", format: formatPerSecond };
  return (
    <BarsFigure
      title={title}
      caption={`Per second on one core, with the median and 99th percentile of single operations. ${basis}`}
      measure={measure}
      bars={bars}
    />
  );
}

function noteOn({ libraries: [best, ...others], kernels: [ours], speed, options }: Contender): string {
  const tied = others.filter(({ speed }) => speed?.low && !speed.decided).map(({ implementation }) => implementation);
  const batching = ours?.speed?.decided && ours.speed.value > 1 && formatRatio(ours.speed.value);
  return [
    speed && speedInWords(speed),
    ...(best?.operations.map((one) => [one.phase, latencyOf(one)].filter(Boolean).join(" ")) ?? []),
    options,
    tied.length > 0 && `cannot be told from the same in ${tied.join(" or ")}`,
    batching && `our batch kernel, which is ${BENCHMARK_CODE}, is ${batching} as fast`,
    ...(best?.flags ?? []),
  ]
    .filter(Boolean)
    .join(" · ");
}
