/** The guide's charts: a panel for each party, and each algorithm in its best library. */
import type { Contender, Entry, Handshake, Standings } from "@/shared/api/types";
import { type Look, lookAt, type Panel, type Plot, type Series } from "@/shared/charts/plot";
import { spansWidely } from "@/shared/charts/scales";
import { groupsOf, unique } from "@/shared/collections";
import { capitalised, formatRate, formatRatio, formatTime } from "@/shared/units";
import { formatSize } from "./words";

type ToSeries = (contender: Contender, best: Entry, look: Look) => Series[];

function panelsOf(parties: Standings[], toSeries: ToSeries): Panel[] {
  // By name, so that an algorithm keeps its colour when its place changes.
  const names = unique(parties.flatMap(({ contenders }) => contenders.map(({ name }) => name))).sort();
  return parties
    .map(({ title, contenders }) => ({
      title,
      series: contenders
        .toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name))
        .flatMap((one) => (one.libraries[0] ? toSeries(one, one.libraries[0], lookAt(names.indexOf(one.name))) : [])),
    }))
    .filter(({ series }) => series.length > 0);
}

const pointsOf = (panels: Panel[]) => panels.flatMap(({ series }) => series.flatMap(({ points }) => points));

/** Speed against size. `output` names what goes with the public key: a signature, or the reply in a key exchange. */
export function toSizePlot(parties: Standings[], output: string): Plot {
  const panels = panelsOf(parties, ({ name, public_key_bytes: key, output_bytes: sent }, best, look) => {
    if (key === null || sent === null) return [];
    const { value, low, high } = best.per_s;
    const notes = [best.implementation, `key ${formatSize(key)}, ${output} ${formatSize(sent)}`, ...best.flags];
    return [{ name, look, points: [{ x: key + sent, y: value, low, high, notes }] }];
  });
  return {
    x: { title: `Public key and ${output}`, log: true, format: formatSize },
    y: { title: "Per second", log: spansWidely(pointsOf(panels).map(({ y }) => y)), format: formatRate },
    panels,
  };
}

/**
 * Handshakes' time against size, on log scales, since RSA or ML-DSA costs a server dozens of times what a curve does.
 */
export function toHandshakePlot(handshakes: Handshake[]): Plot {
  const panels = (["server", "client"] as const).map((party) => ({
    title: capitalised(party),
    series: handshakes.flatMap(({ name, kind, total_bytes, [party]: work }, place): Series[] => {
      if (!work || total_bytes === null) return [];
      const { value, low, high } = work.time_ns;
      const notes = [kind, ...(work.batch > 1 ? [`${work.batch} at once`] : []), ...work.flags];
      return [{ name, look: lookAt(place), points: [{ x: total_bytes, y: value, low, high, notes }] }];
    }),
  }));
  return {
    x: { title: "Sent by both", log: true, format: formatSize },
    y: { title: "Time", unit: "ns", log: true, format: formatTime },
    panels,
  };
}

/** Speedup against workers. Threads, processes, their mixtures and each further option have a line of their own. */
export function toScalingPlot(parties: Standings[]): Plot {
  const panels = panelsOf(parties, ({ name }, { implementation, per_s, scaling }, look) => {
    const noted = (rate: number) => `${formatRate(rate)} in ${implementation}`;
    return groupsOf(scaling, kindOf).map(([kind, line], place) => ({
      name: kind ? `${name}, ${kind}` : name,
      look: kind ? { ...look, dash: 1 + (place % 3), hollow: true } : look,
      points: [
        { x: 1, y: 1, notes: [noted(per_s.value)] },
        ...line.flatMap(({ processes, threads, label, per_s, speed, flags }) => {
          const notes = [label, noted(per_s.value), ...flags];
          return speed ? { x: processes * threads, y: speed.value, low: speed.low, high: speed.high, notes } : [];
        }),
      ],
    }));
  });
  const scalings = parties.flatMap(({ contenders }) =>
    contenders.flatMap(({ libraries }) => libraries[0]?.scaling ?? []),
  );
  const limits = new Map([[1, 1], ...scalings.map((one) => [one.processes * one.threads, one.ideal_speedup] as const)]);
  const points = [...limits].map(([x, y]) => ({ x, y })).sort((a, b) => a.x - b.x);
  const ideal: Series = { name: "Ideal", look: lookAt(0), guide: "ideal", points };
  return {
    x: { title: "Workers" },
    y: { title: "Speedup", format: formatRatio, parity: 1 },
    panels: panels.map(({ title, series }) => ({ title, series: [...series, ideal] })),
  };
}

function kindOf({ processes, threads, options }: Entry["scaling"][number]): string {
  const ranks = processes > 1 && (threads > 1 ? `${processes} processes of threads` : "processes");
  return [ranks, options].filter(Boolean).join(", ");
}
