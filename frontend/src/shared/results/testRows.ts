/** Made-up rows, for tests alone. */
import type { Phase, Row } from "@/shared/api/types";

export const testPhase = (name: string, kind: Partial<Phase> = {}): Phase => ({
  name,
  serial: false,
  derived: false,
  deterministic: true,
  common: true,
  ...kind,
});

/** One row for each entry, numbered in order, each with the first as its baseline unless it says otherwise. */
export function testRows(...entries: Partial<Row>[]): Row[] {
  return entries.map((entry, index) => {
    const workers = (entry.processes ?? 1) * (entry.threads ?? 1);
    return {
      experiment_id: "one",
      experiment: "Test",
      machine: "bench",
      algorithm: "ec-elgamal",
      implementation: "tuned",
      curve: "P-256",
      key_bits: 256,
      message_length: 1024,
      options: {},
      processes: 1,
      threads: 1,
      workers,
      phase: "encrypt",
      case: index + 1,
      baseline_case: 1,
      baseline: "tuned, serial",
      scaling_line: workers > 1 ? "threads" : null,
      scaling_origin_case: workers > 1 ? 1 : null,
      rounds: 10,
      median_ns: 1000 / workers,
      speedup: workers,
      ideal_speedup: Math.min(workers, 2),
      flags: [],
      ...entry,
    } as Row;
  });
}
