import { Stack } from "@mantine/core";
import { useState } from "react";
import type { Experiment } from "@/shared/api/types";
import { LibraryRankings } from "./LibraryRankings";
import { useHasGuide } from "./useHasGuide";

/** An experiment's rankings. Under its guide they are folded away, and not drawn until asked for: there are dozens. */
export function EachOperation({ experiment }: { experiment: Experiment }) {
  const [opened, setOpened] = useState(false);
  const hasGuide = useHasGuide(experiment);
  if (hasGuide === undefined) return null;
  if (!hasGuide) return <LibraryRankings experiment={experiment} />;
  return (
    <details onToggle={(event) => setOpened(event.currentTarget.open)}>
      <summary>Each operation and case by itself</summary>
      <Stack>{opened && <LibraryRankings experiment={experiment} />}</Stack>
    </details>
  );
}
