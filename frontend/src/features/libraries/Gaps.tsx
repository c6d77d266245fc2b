import { Alert, Group } from "@mantine/core";
import { usePreset } from "@/shared/api/installation";
import type { LibraryGuide } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import { RunPreset } from "@/shared/ui/RunPreset";
import { useUrlState } from "@/shared/useUrlState";
import { TLS } from "./TlsOffer";

const SHORT_FORM_BITS = 128;

/** Where an experiment has too little at this level for any handshake: what it lacks, and the run that has it. */
export function Gaps({ guide: { security_bits: bits, standings, handshakes } }: { guide: LibraryGuide }) {
  const [, change] = useUrlState();
  const preset = usePreset(TLS);
  const lacking = unique(standings.flatMap(({ missing }) => missing.map(({ name }) => name)));
  if (lacking.length === 0 || handshakes.some(({ missing }) => missing === null)) return null;
  const full = bits !== SHORT_FORM_BITS;
  return (
    <Alert color="blue" py="xs" role="note">
      <Group justify="space-between">
        <div style={{ flex: "1 1 20rem" }}>
          <b>This experiment has too little at {bits} bits to work out a handshake.</b> It lacks {lacking.join(", ")}.{" "}
          {full ? "The TLS preset’s full form measures 128, 192 and 256 bits." : "The TLS preset measures them all."}
        </div>
        {preset && (
          <RunPreset
            preset={preset}
            full={full}
            label="Measure the rest"
            onSubmitted={() => change({ experiment: null })}
          />
        )}
      </Group>
    </Alert>
  );
}
