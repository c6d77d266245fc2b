import { Alert, Group, Input, SegmentedControl, Text } from "@mantine/core";
import { memo } from "react";
import { type Experiment, hasEnded, type LibraryGuide } from "@/shared/api/types";
import { groupsOf, unique } from "@/shared/collections";
import { Empty } from "@/shared/ui/Empty";
import { FlagAdvice } from "@/shared/ui/Flags";
import { LeftOutList } from "@/shared/ui/LeftOutList";
import { Loaded } from "@/shared/ui/Loaded";
import { capitalised } from "@/shared/units";
import { useUrlState } from "@/shared/useUrlState";
import { Answers } from "./Answers";
import { Family } from "./Family";
import { Gaps } from "./Gaps";
import { Handshakes } from "./Handshakes";
import "./libraries.css";
import { useGuide } from "./requests";

/** An experiment's signatures and key exchanges at one security level. Nothing, if it has none. */
export function Guide({ experiment }: { experiment: Experiment }) {
  const [params, change] = useUrlState();
  const asked = Number(params.get("security_bits"));
  const guide = useGuide(experiment.id, Number.isInteger(asked) && asked > 0 && asked <= 256 ? asked : undefined);
  return (
    <Loaded query={guide}>
      {(found) =>
        found.security_bits !== null && (
          <>
            {experiment.error && <Alert color="red">{capitalised(experiment.error)}</Alert>}
            <Group gap="xs">
              <Input.Label labelElement="div">Security level</Input.Label>
              <SegmentedControl
                color="blue"
                aria-label="Security level"
                data={unique([...found.levels, found.security_bits])
                  .sort((a, b) => a - b)
                  .map((bits) => ({ value: String(bits), label: `${bits} bits` }))}
                value={String(found.security_bits)}
                onChange={(bits) => change({ security_bits: bits })}
              />
              <Text size="sm" c="dimmed">
                Each algorithm in its smallest measured size that reaches it.
              </Text>
            </Group>
            {hasEnded(experiment.status) && <Gaps guide={found} />}
            <Findings guide={found} />
            <LeftOutList leftOut={experiment.left_out} />
          </>
        )
      }
    </Loaded>
  );
}

// Progress arrives more often than results, and must not redraw the charts.
const Findings = memo(function Findings({ guide }: { guide: LibraryGuide }) {
  const { experiment, answers, standings, handshakes, handshakes_leave_out } = guide;
  if (!experiment || experiment.runs_done === 0) return <Empty title="No timings yet" />;
  const entries = standings.flatMap(({ contenders }) =>
    contenders.flatMap((one) => [...one.libraries, ...one.kernels]),
  );
  const timings = [
    ...entries.flatMap((entry) => [entry, ...entry.scaling]),
    ...handshakes.flatMap(({ server, client }) => [server, client]),
  ];
  return (
    <>
      <Answers answers={answers} />
      <FlagAdvice flags={unique(timings.flatMap((timing) => timing?.flags ?? []))} />
      {groupsOf(
        standings.filter(({ contenders }) => contenders.length > 0),
        ({ family }) => family,
      ).map(([family, parties]) => (
        <Family key={family} parties={parties} experiment={experiment} />
      ))}
      {handshakes.some(({ missing }) => missing === null) && (
        <Handshakes handshakes={handshakes} leftOut={handshakes_leave_out} experiment={experiment} />
      )}
    </>
  );
});
