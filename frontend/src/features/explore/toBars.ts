import type { Contest, Row } from "@/shared/api/types";
import type { Heading } from "@/shared/charts/Figure";
import type { Bar, YAxis } from "@/shared/charts/plot";
import { isPresent } from "@/shared/collections";
import { statisticOf } from "@/shared/results/captions";
import { labelOf } from "@/shared/results/dimensions";
import { ownFlags } from "@/shared/results/flags";
import { speedBar } from "@/shared/results/speeds";
import { formatRatio, formatTime } from "@/shared/units";
import { ALWAYS_NAMED } from "./heading";
import type { View } from "./view";

type Standing = Contest["standings"][number];

/** A contest as a figure. */
export function toBars(
  contest: Contest,
  view: View,
  open: (row: Row) => void,
  withWork: boolean,
): Heading & { bars: Bar[]; measure: YAxis } {
  const { standings, baseline, subject, phase } = contest;
  const rowOf = (one: Standing) => view.phaseRows.find((row) => row.case === one.case && row.phase === one.phase);
  const own = standings.map(rowOf).filter(isPresent);
  const bars = standings.map((one): Bar => {
    const row = rowOf(one);
    const speed = { value: one.speedup, low: one.speedup_low, high: one.speedup_high };
    const notes = [
      one.instructions !== null && `${formatRatio(one.instructions)} the instructions`,
      withWork && one.work,
      // The caption has the flags that all of them share.
      ...ownFlags(one, standings),
    ];
    const bar = speedBar({ ...one, speed, notes, baseline: one.case === contest.baseline_case }, standings);
    return { ...bar, open: row && (() => open(row)) };
  });
  const [first] = own;
  const shared = view.dimensions.filter(
    (one) => ALWAYS_NAMED.includes(one.name) && first && own.every((row) => one.of(row) === one.of(first)),
  );
  const common = first && labelOf(first, shared);
  const title = `Speed against ${baseline}`;
  return {
    title: `${title}: ${[phase, subject].filter(Boolean).join(", ")}`,
    caption: [
      common && `${common}.`,
      `Compares ${contest.compared}; the baseline's run takes ${formatTime(contest.baseline_median_ns)}.`,
      own.length > 0 && statisticOf(own),
    ]
      .filter(Boolean)
      .join(" "),
    measure: { title, format: formatRatio, parity: 1 },
    bars,
  };
}
