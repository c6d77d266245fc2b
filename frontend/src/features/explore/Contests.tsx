import { Button } from "@mantine/core";
import { memo, useState } from "react";
import type { Contest, Row } from "@/shared/api/types";
import { BarsFigure } from "@/shared/charts/BarsFigure";
import { Facts } from "@/shared/ui/Facts";
import { Section } from "@/shared/ui/Section";
import { counted } from "@/shared/units";
import { Statements } from "./Statements";
import { hasRoomForWork, toBars } from "./toBars";
import type { View } from "./view";

interface Props {
  contests: Contest[];
  view: View;
  ended: boolean;
  /** How many are drawn at first. */
  most: number;
  open: (row: Row) => void;
}

const MORE_AT_ONCE = 12;

// Progress arrives several times a second, and must not redraw the charts.
export const Contests = memo(function Contests({ contests, view, ended, most, open }: Props) {
  const [more, setMore] = useState(0);
  const hidden = contests.length - most - more;
  return (
    <div className="columns contests">
      {contests.slice(0, most + more).map((contest, place) => (
        <Section key={place}>
          <Statements statements={[contest]} ended={ended} />
          <BarsFigure {...toBars(contest, view, open)} />
          {!hasRoomForWork(contest) && <Work contest={contest} />}
        </Section>
      ))}
      {hidden > 0 && (
        <Button size="xs" variant="default" onClick={() => setMore(more + MORE_AT_ONCE)}>
          Show {counted(Math.min(hidden, MORE_AT_ONCE), "more comparison")}
          {hidden > MORE_AT_ONCE && ` of ${hidden}`}
        </Button>
      )}
    </div>
  );
});

function Work({ contest: { standings } }: { contest: Contest }) {
  if (!standings.some(({ work }) => work)) return null;
  return (
    <details>
      <summary>How their work differs</summary>
      <Facts facts={Object.fromEntries(standings.map(({ name, work }) => [name, work]))} />
    </details>
  );
}
