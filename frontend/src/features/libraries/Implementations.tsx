import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import type { Contender, Entry, Standings } from "@/shared/api/types";
import { experimentLink } from "@/shared/results/links";
import { Badge } from "@/shared/ui/Badge";
import { type Column, DataTable } from "@/shared/ui/DataTable";
import { Estimate } from "@/shared/ui/Estimate";
import { Facts } from "@/shared/ui/Facts";
import { FlagBadges } from "@/shared/ui/Flags";
import { counted, formatInterval, formatRate, formatRatio } from "@/shared/units";
import { BENCHMARK_CODE, formatSize, latencyOf, namesOf, speedInWords } from "./words";

interface Props {
  name: string;
  /** What goes with the public key: a signature, or the reply in a key exchange. */
  output: string;
  parties: Standings[];
  experimentId: string;
}

/** One algorithm in every implementation, a click away. */
export function Implementations({ name, output, parties, experimentId }: Props) {
  const sides = parties.flatMap(({ title, contenders }) =>
    contenders.filter((one) => one.name === name).map((contender) => ({ title, contender })),
  );
  const contender = sides[0]?.contender;
  if (!contender) return null;
  const { kernels, missing } = contender;
  return (
    <details className="unfolds">
      <summary>
        {name} <span className="aside">{summaryOf(contender, output)}</span>{" "}
        {missing.some(({ failed }) => failed) && <Badge color="red">a case failed</Badge>}
      </summary>
      {sides.map(
        ({ title, contender: { libraries, kernels } }) =>
          libraries.length + kernels.length > 0 && (
            <DataTable
              key={title}
              label={`${name}: ${title}`}
              columns={columns(title, experimentId)}
              rows={[...libraries, ...kernels]}
              rowKey={({ implementation }) => implementation}
            />
          ),
      )}
      <p className="aside">
        The rate comes from calls made back to back. Latencies come from a pass of their own, in which each call is
        timed alone, so their median need not be the inverse of the rate.
      </p>
      {kernels.length > 0 && (
        <p className="aside">
          Our kernels are {BENCHMARK_CODE}, and cannot be deployed. They show what batching could give a server that has
          hundreds of operations waiting, each of which then waits for its whole batch.
        </p>
      )}
      <Facts facts={Object.fromEntries(missing.map((one) => [one.name, one.reason]))} />
    </details>
  );
}

function summaryOf({ security_bits, public_key_bytes, output_bytes, libraries, kernels }: Contender, output: string) {
  return [
    `${security_bits} bits of security`,
    public_key_bytes !== null &&
      output_bytes !== null &&
      `public key ${formatSize(public_key_bytes)}, ${output} ${formatSize(output_bytes)}`,
    libraries.length > 0 ? counted(libraries.length, "library", "libraries") : "no library has a time",
    kernels.length > 0 && "our batch kernel",
  ]
    .filter(Boolean)
    .join(" · ");
}

const columns = (title: string, experimentId: string): Column<Entry>[] => [
  {
    title,
    cell: ({ implementation, same_code, library, kernel, work, flags }) => (
      <>
        <FlagBadges flags={flags}>
          <b>{namesOf(implementation, same_code)}</b>
          {library === null && <Badge color="grape">{BENCHMARK_CODE}</Badge>}
        </FlagBadges>
        <div className="aside">{[library ?? kernel, work].filter(Boolean).join(" · ")}</div>
      </>
    ),
  },
  { title: "On one core", numeric: true, cell: ({ per_s }) => <Estimate {...per_s} format={formatRate} /> },
  {
    title: "Against the best library",
    cell: ({ speed, library }) => (speed ? speedInWords(speed) : library && "the baseline"),
  },
  {
    title: "Latency of one call, timed alone",
    cell: ({ operations }) =>
      operations.map((one) => (
        <div key={one.phase}>
          <Anchor component={Link} inherit underline="always" to={experimentLink(experimentId, one.case, one.phase)}>
            {one.phase}
          </Anchor>{" "}
          {latencyOf(one)}
        </div>
      )),
  },
  {
    title: "Against one thread",
    cell: ({ scaling }) =>
      scaling.map(({ label, options, speed, flags, case: number }) => (
        <div key={number}>
          <FlagBadges flags={flags}>
            {options ? `${label}, ${options}` : label}: {speed?.decided ? formatRatio(speed.value) : "no clear change"}
          </FlagBadges>
          <div className="aside">{formatInterval(speed?.low, speed?.high, formatRatio)}</div>
        </div>
      )),
  },
];
