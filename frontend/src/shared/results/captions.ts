import type { Row } from "@/shared/api/types";
import { isPresent, unique } from "@/shared/collections";
import { counted } from "@/shared/units";

export function mediansOf(measured: { rounds: number }[], withIntervals: boolean): string {
  const rounds = measured.map((one) => one.rounds);
  const [fewest, most] = [Math.min(...rounds), Math.max(...rounds)];
  const intervals = withIntervals ? ", with 95% intervals" : "; intervals need six";
  return `Medians of ${fewest < most ? `${fewest} to ` : ""}${counted(most, "round")}${intervals}.`;
}

/** How these rows were measured, and any warning that must travel with a picture of them. */
export function statisticOf(rows: Omit<Row, "experiment_id" | "options">[]): string {
  const machines = unique(rows.map((row) => row.machine).filter(isPresent));
  const flags = unique(rows.flatMap((row) => row.flags));
  return [
    mediansOf(
      rows,
      rows.some((row) => row.median_low_ns !== null),
    ),
    machines.length > 0 && `Measured on ${machines.join(" and ")}.`,
    rows.every((row) => row.verified) ? "Outputs were checked." : "Includes unverified timings.",
    flags.length > 0 && `Flags: ${flags.join(", ")}.`,
    ...unique(rows.map((row) => row.warning)),
  ]
    .filter(Boolean)
    .join(" ");
}
