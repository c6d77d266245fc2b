/** Which rows make one line. */
import type { Row } from "@/shared/api/types";
import { groupsOf, type NonEmpty, unique } from "@/shared/collections";
import {
  CURVE,
  type Dimension,
  KEY_BITS,
  labelOf,
  PROCESSES,
  THREADS,
  varying,
  WORKERS,
} from "@/shared/results/dimensions";
import { counted } from "@/shared/units";

export interface Layout {
  dimensions: Dimension[];
  x: Dimension;
  colour: Dimension | null;
  facet: Dimension | null;
}

export interface Line {
  name: string;
  rows: NonEmpty<Row>;
  /** Its name without the coloured dimension. */
  variant: string;
}

export interface Facet {
  title: string;
  lines: Line[];
}

/** `baselineOf` finds a row's own serial run, where the rows say which that is. */
export function facetsOf(
  rows: Row[],
  layout: Layout,
  baselineOf: (row: Row) => Row | undefined = () => undefined,
): Facet[] {
  const { x, colour, facet } = layout;
  const groups = groupsOf(rows, (row) => facet?.of(row));
  const splitting = splitters(
    layout,
    groups.map(([, members]) => members),
  );
  const byWorkers = x === WORKERS && ![colour, facet].some((one) => one === PROCESSES || one === THREADS);
  const kindMatters = byWorkers && rows.some((row) => row.processes > 1);

  return groups.map(([, members]) => {
    const alike = groupsOf(members, (row) => labelOf(row, splitting)).map(([, same]) => same);
    const lines = byWorkers ? scalingLines(alike, baselineOf) : alike.map((same) => ({ kind: "", rows: same }));
    return {
      title: facet ? labelOf(members[0], [facet]) || "Others" : "",
      lines: lines.map(({ kind, rows }) => {
        // The last row, since the first may be a baseline that several lines share.
        const named = (dimensions: Dimension[]) =>
          [labelOf(rows.at(-1) ?? rows[0], dimensions), kindMatters && kind].filter(Boolean).join(", ");
        return {
          rows,
          name: named(splitting) || kind || "Measured",
          variant: named(splitting.filter((one) => one !== colour)),
        };
      }),
    };
  });
}

/** The dimensions that differ within a panel and that the x axis does not account for. */
function splitters({ dimensions, x, colour, facet }: Layout, panels: Row[][]): Dimension[] {
  const implied = [x, WORKERS];
  if (x === WORKERS) implied.push(...[PROCESSES, THREADS].filter((one) => one !== colour && one !== facet));
  if (x === CURVE) implied.push(KEY_BITS);
  if (x === KEY_BITS && panels.every(hasOneCurvePerSize)) implied.push(CURVE);
  const differing = new Set(panels.flatMap((rows) => varying(dimensions, rows)));
  return dimensions.filter((one) => differing.has(one) && !implied.includes(one));
}

export function hasOneCurvePerSize(rows: Row[]): boolean {
  return groupsOf(rows, (row) => row.key_bits).every(([, same]) => unique(same.map((row) => row.curve)).length === 1);
}

/** Two workers may be threads or processes, so each way of growing has a line, from the run that it grows out of. */
function scalingLines(alike: NonEmpty<Row>[], baselineOf: (row: Row) => Row | undefined) {
  const lines = alike.flatMap((rows) => {
    const unthreaded = (processes: number) => rows.find((row) => row.threads === 1 && row.processes === processes);
    return groupsOf(
      rows.filter((row) => row.workers > 1),
      kindOf,
    ).map(([kind, grown]) => {
      const [first] = grown;
      const origin = first.threads > 1 ? first.processes : 1;
      const start = unthreaded(origin) ?? (origin === 1 ? baselineOf(first) : undefined);
      return { kind, rows: (start ? [start, ...grown] : grown) as NonEmpty<Row> };
    });
  });
  const drawn = new Set(lines.flatMap((line) => line.rows));
  const alone = alike.flat().filter((row) => !drawn.has(row));
  return [...lines, ...alone.map((row) => ({ kind: "serial", rows: [row] as NonEmpty<Row> }))];
}

function kindOf({ processes, threads }: Row): string {
  if (processes === 1) return "threads";
  return threads === 1 ? "processes" : `${counted(processes, "process", "processes")} with threads`;
}
