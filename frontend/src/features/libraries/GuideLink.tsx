import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Experiment } from "@/shared/api/types";
import { useHasGuide } from "./useHasGuide";

/** A link from an experiment with signatures or key exchange to its guide on the Libraries page. */
export function GuideLink({ experiment }: { experiment: Experiment }) {
  if (!useHasGuide(experiment)) return null;
  return (
    <Text size="sm">
      <Anchor component={Link} inherit to={`/libraries?experiment=${experiment.id}`}>
        See the best algorithm and library, and the cost of a handshake
      </Anchor>
    </Text>
  );
}
