import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Handshake, HandshakeWork } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import { experimentLink } from "@/shared/results/links";
import { Badge, type BadgeColour } from "@/shared/ui/Badge";
import { FlagBadges } from "@/shared/ui/Flags";
import { Section } from "@/shared/ui/Section";
import { capitalised, formatInterval, formatRate, formatTime } from "@/shared/units";
import { costInWords, formatSize } from "./words";

const COLOURS: Record<Handshake["kind"], BadgeColour> = { classical: "gray", hybrid: "blue", "post-quantum": "teal" };

// RSA costs a server some forty times as much, and to scale it would leave nothing of the other bars.
const LONGEST_DRAWN = 5;
// So that only a bar that is cut short fills its column.
const ROOM = 1.15;

const PARTIES = ["server", "client"] as const;
type Party = (typeof PARTIES)[number];

interface Props {
  handshakes: Handshake[];
  leftOut: string | null;
  experimentId: string;
}

export function Handshakes({ handshakes, leftOut, experimentId }: Props) {
  const baseline = handshakes.find(({ missing }) => missing === null);
  // The baseline's time by the ratio, so that a bar cannot contradict the ratio under it.
  const lengthOf = (work: HandshakeWork, party: Party) =>
    (baseline?.[party]?.time_ns.value ?? 0) * (work.cost?.value ?? 1);
  const lengths = PARTIES.flatMap((party) =>
    handshakes.flatMap(({ [party]: work }) =>
      work && (work.cost?.value ?? 1) <= LONGEST_DRAWN ? lengthOf(work, party) : [],
    ),
  );
  const longest = ROOM * Math.max(...lengths);
  const largest = Math.max(...handshakes.map(({ total_bytes }) => total_bytes ?? 0));
  return (
    <Section title="A TLS 1.3 handshake">
      <Text size="sm" maw="60rem">
        <b>A sum of measured operations, not a measured handshake.</b> Each party does its public-key steps in the best
        library that can be deployed, on one core. {leftOut}{" "}
        {baseline && `Ratios are against the first, ${baseline.name}. A broken bar is cut short.`}
      </Text>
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
              {server && <Time party="Server" work={server} share={lengthOf(server, "server") / longest} />}
              {client && <Time party="Client" work={client} share={lengthOf(client, "client") / longest} />}
              {total_bytes !== null && (
                <div>
                  Sent <b>{formatSize(total_bytes)}</b>
                  <Meter share={total_bytes / largest} />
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
                  <Steps party="server" work={server} experimentId={experimentId} />
                  <Steps party="client" work={client} experimentId={experimentId} />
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

const Meter = ({ share }: { share: number }) => (
  <div className={share > 1 ? "meter cut" : "meter"} style={{ width: `${100 * Math.min(share, 1)}%` }} />
);

function Time({
  party,
  work: { time_ns, per_s, cost, batch },
  share,
}: {
  party: string;
  work: HandshakeWork;
  share: number;
}) {
  return (
    <div>
      {party} <b>{formatTime(time_ns.value)}</b>{" "}
      <span className="aside">{formatInterval(time_ns.low, time_ns.high, formatTime)}</span>
      <Meter share={share} />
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
