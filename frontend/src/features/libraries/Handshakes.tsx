import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import type { ExperimentSummary, Handshake, HandshakeWork } from "@/shared/api/types";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { isPresent, unique } from "@/shared/collections";
import { experimentLink } from "@/shared/results/links";
import { Badge, type BadgeColour } from "@/shared/ui/Badge";
import { FlagBadges } from "@/shared/ui/Flags";
import { Section } from "@/shared/ui/Section";
import { capitalised, formatInterval, formatRate, formatTime } from "@/shared/units";
import { toHandshakePlot } from "./toPlots";
import { costInWords, formatSize, originOf } from "./words";

const COLOURS: Record<Handshake["kind"], BadgeColour> = { classical: "gray", hybrid: "blue", "post-quantum": "teal" };

interface Props {
  handshakes: Handshake[];
  leftOut: string | null;
  experiment: ExperimentSummary;
}

export function Handshakes({ handshakes, leftOut, experiment }: Props) {
  const baseline = handshakes.find(({ missing }) => missing === null);
  const works = handshakes.flatMap(({ server, client }) => [server, client]).filter(isPresent);
  const batch = Math.max(...works.map((work) => work.batch));
  const caption = [
    "A sum of measured operations on one core, not a measured handshake.",
    batch > 1 && `Where a library works in batches, the time holds with ${batch} handshakes at once.`,
    works.some(({ time_ns }) => time_ns.low !== null) ? "Medians, with 95% intervals." : "Medians.",
    originOf(works, experiment),
  ]
    .filter(Boolean)
    .join(" ");
  return (
    <Section title="A TLS 1.3 handshake">
      <Text size="sm" maw="60rem">
        <b>A sum of measured operations, not a measured handshake.</b> Each party does its public-key steps in the best
        library that can be deployed, on one core. {leftOut}{" "}
        {baseline && `Ratios are against the first, ${baseline.name}.`}
      </Text>
      <PlotFigure
        title="Handshakes: time against size"
        caption={caption}
        plot={toHandshakePlot(handshakes)}
        height={220}
      />
      <ol className="handshakes" aria-label="Handshakes">
        {handshakes.map(({ kind, name, server, client, total_bytes, missing }) => (
          <li key={name}>
            <div className="handshake">
              <div>
                <FlagBadges flags={unique([server, client].flatMap((work) => work?.flags ?? []))}>
                  <Badge color={COLOURS[kind]}>{kind}</Badge>
                </FlagBadges>
                <div className="estimate">{name}</div>
              </div>
              {missing && <div className="aside unknown">Unknown, since {missing}.</div>}
              {server && <Time party="Server" work={server} />}
              {client && <Time party="Client" work={client} />}
              {total_bytes !== null && (
                <div>
                  Sent <b>{formatSize(total_bytes)}</b>
                  <div className="aside">
                    {formatSize(sentBy(client))} by the client, {formatSize(sentBy(server))} by the server
                  </div>
                </div>
              )}
            </div>
            {server && client && (
              <details>
                <summary aria-label={`Steps of ${name}`}>Steps</summary>
                <div className="columns">
                  <Steps party="server" work={server} experimentId={experiment.id} />
                  <Steps party="client" work={client} experimentId={experiment.id} />
                </div>
                <p className="aside">
                  The sum is taken in each round, so it can differ a little from that of the medians.
                </p>
              </details>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}

const sentBy = (work: HandshakeWork | null) => Object.values(work?.sent ?? {}).reduce((sum, bytes) => sum + bytes, 0);

function Time({ party, work: { time_ns, per_s, cost, batch } }: { party: string; work: HandshakeWork }) {
  return (
    <div>
      {party} <b>{formatTime(time_ns.value)}</b>{" "}
      <span className="aside">{formatInterval(time_ns.low, time_ns.high, formatTime)}</span>
      <div className="aside">
        {formatRate(per_s.value)} on one core{batch > 1 && `, ${batch} at once`}
      </div>
      {cost && <div className="aside">{costInWords(cost)}</div>}
    </div>
  );
}

function Steps({ party, work, experimentId }: { party: string; work: HandshakeWork; experimentId: string }) {
  return (
    <table className="data-table steps">
      <caption>The {party}</caption>
      <tbody>
        {work.steps.map(({ algorithm, phase, purpose, implementation, case: number, time_ns, note }) => (
          <tr key={`${algorithm} ${phase}`}>
            <td>
              {capitalised(purpose)}
              <div className="aside">
                <Anchor component={Link} inherit underline="always" to={experimentLink(experimentId, number, phase)}>
                  {algorithm} {phase}
                </Anchor>{" "}
                in {implementation}
                {note && `, ${note}`}
              </div>
            </td>
            <td className="numeric">{formatTime(time_ns.value)}</td>
          </tr>
        ))}
        {Object.entries(work.sent ?? {}).map(([what, bytes]) => (
          <tr key={what}>
            <td>Sends its {what}</td>
            <td className="numeric">{formatSize(bytes)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
