/** Speedups beside their bars. */
import { formatRatio } from "@/shared/units";

/** Three digits would show a sure difference of a tenth of a percent as 1.00. */
export const formatSpeed = (ratio: number) =>
  ratio !== 1 && Number(ratio.toPrecision(3)) === 1 ? `${ratio.toFixed(3)}×` : formatRatio(ratio);

export const ranked = (rank: number | null, name: string) => (rank === null ? name : `${rank}. ${name}`);

/** Sentences give a sure loss from the winner's side, and 200× as long is easier to read than 0.005× as fast. */
export const lossOf = (speedup: number, high: number | null) =>
  high !== null && high < 1 ? `takes ${formatSpeed(1 / speedup)} as long` : null;
