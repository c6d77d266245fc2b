/** Speedups beside their bars. */
import { formatRatio } from "@/shared/units";

export const ranked = (rank: number | null, name: string) => (rank === null ? name : `${rank}. ${name}`);

/** Sentences give a sure loss from the winner's side, and 200× as long is easier to read than 0.005× as fast. */
export const lossOf = (speedup: number, high: number | null) =>
  high !== null && high < 1 ? `takes ${formatRatio(1 / speedup)} as long` : null;
