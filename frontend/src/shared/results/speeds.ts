/** Speedups as bars. */
import type { Bar } from "@/shared/charts/plot";
import { formatRatio } from "@/shared/units";

interface Ranked {
  rank: number | null;
  tied: boolean;
}

interface Rival extends Ranked {
  name: string;
  /** The speedup over the baseline, which may be null for the baseline itself. */
  speed: Pick<Bar, "value" | "low" | "high"> | null;
  /** The rival's own rate, in words. */
  rate?: string;
  notes: (string | null | false)[];
  baseline: boolean;
}

/** The bar of one among `all` that are ranked together. */
export function speedBar({ rank, tied, name, speed, rate, notes, baseline }: Rival, all: Ranked[]): Bar {
  const { value, low, high } = speed ?? { value: 1, low: null, high: null };
  // Sentences give a sure loss from the winner's side, and 200× as long is easier to read than 0.005× as fast.
  const loss = high !== null && high < 1 && `takes ${formatRatio(1 / value)} as long`;
  // Beside a sure loss, a bare "tie" would read as one with the baseline.
  const tie =
    loss && rank !== null && all.filter((one) => one.rank === rank).length > 1 ? `tie at rank ${rank}` : "tie";
  return {
    name: rank === null ? name : `${rank}. ${name}`,
    value,
    low,
    high,
    note: [rate, loss, ...notes].filter(Boolean).join(" · "),
    baseline,
    tie: tied ? tie : undefined,
  };
}
