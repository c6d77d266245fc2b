import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import { useCatalogue } from "@/shared/api/installation";
import type { Experiment } from "@/shared/api/types";

const FAMILIES: unknown[] = ["signature", "key-exchange"];

/** The way from an experiment with signatures or key exchange to what the Libraries page makes of it. */
export function GuideLink({ experiment: { id, algorithms } }: { experiment: Experiment }) {
  const known = useCatalogue().data?.algorithms ?? [];
  if (!known.some(({ name, family }) => algorithms.includes(name) && FAMILIES.includes(family))) return null;
  return (
    <Text size="sm">
      <Anchor component={Link} inherit to={`/libraries?experiment=${id}`}>
        See the best algorithm and library, and the cost of a handshake
      </Anchor>
    </Text>
  );
}
