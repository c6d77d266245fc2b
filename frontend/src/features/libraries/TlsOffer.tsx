import { Anchor, Group, Text } from "@mantine/core";
import { Link, useNavigate } from "react-router";
import { usePreset } from "@/shared/api/installation";
import { RunPreset } from "@/shared/ui/RunPreset";
import { Section } from "@/shared/ui/Section";

export const TLS = "tls";

/** The first page's offer to run the TLS preset, which leads to the Libraries page. */
export function TlsOffer() {
  const navigate = useNavigate();
  const preset = usePreset(TLS);
  if (!preset) return null;
  return (
    <Section>
      <Group justify="space-between">
        <div style={{ flex: "1 1 20rem" }}>
          <Text fw={700}>Choosing cryptography for a server?</Text>
          <Text size="sm">
            Find the fastest signature, key exchange and library on this machine, and what post-quantum costs a
            handshake. The answers appear on the{" "}
            <Anchor component={Link} inherit to="/libraries">
              Libraries
            </Anchor>{" "}
            page.
          </Text>
        </div>
        <RunPreset preset={preset} brief label="Run the TLS preset" onSubmitted={() => void navigate("/libraries")} />
      </Group>
    </Section>
  );
}
