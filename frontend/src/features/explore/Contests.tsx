import { Button, Text } from "@mantine/core";
import { memo, useState } from "react";
import type { Contest, Row } from "@/shared/api/types";
import { BarsFigure } from "@/shared/charts/BarsFigure";
import { unique } from "@/shared/collections";
import { Facts } from "@/shared/ui/Facts";
import { Section } from "@/shared/ui/Section";
import { counted } from "@/shared/units";
import { Statements } from "./Statements";
import { toBars } from "./toBars";
import type { View } from "./view";

interface Props {
  contests: Contest[];
  view: View;
  ended: boolean;
  /** How many contests are drawn at first. */
  most: number;
  /** Whether a contest has the page's whole width. */
  wide: boolean;
  open: (row: Row) => void;
}

const MORE_AT_ONCE = 12;
// How many bars can each say how their work differs, and still fit one screen.
const MOST_DESCRIBED = { wide: 4, narrow: 2 };

// Progress arrives more often than results, and must not redraw the charts.
export const Contests = memo(function Contests({ contests, view, ended, most, wide, open }: Props) {
  const [more, setMore] = useState(0);
  const hidden = contests.length - most - more;
  return (
    <div className="columns contests">
      {contests.slice(0, most + more).map((contest, place) => {
        const differs = unique(contest.standings.map(({ work }) => work)).length > 1;
        const roomForWork = contest.standings.length <= (wide ? MOST_DESCRIBED.wide : MOST_DESCRIBED.narrow);
        return (
          <Section key={place}>
            <Statements statements={[contest]} ended={ended} />
            {contest.instructions && <Text size="sm">{contest.instructions}</Text>}
            <BarsFigure {...toBars(contest, view, open, differs && roomForWork)} />
            {differs && !roomForWork && <Work contest={contest} />}
          </Section>
        );
      })}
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
  return (
    <details>
      <summary>How they differ</summary>
      <Facts facts={Object.fromEntries(standings.map(({ name, work }) => [name, work]))} />
    </details>
  );
}
