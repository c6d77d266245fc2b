/** Which rows make one line. */
import type { Row } from "@/shared/api/types";
import { groupsOf, type NonEmpty, unique } from "@/shared/collections";
import {
  CURVE,
  type Dimension,
  isAlgorithm,
  isSize,
  KEY_BITS,
  labelOf,
  PROCESSES,
  THREADS,
  naming,
  WORKERS,
} from "@/shared/results/dimensions";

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

/** `all` also holds the rows that are filtered out, since a line may start at one. */
export function facetsOf(rows: Row[], layout: Layout, all: Row[] = rows): Facet[] {
  const { x, colour, facet } = layout;
  const groups = groupsOf(rows, (row) => facet?.of(row));
  const splitting = splitters(
    layout,
    groups.map(([, members]) => members),
  );
  const byWorkers = x === WORKERS && ![colour, facet].some((one) => one === PROCESSES || one === THREADS);
  const kindMatters = byWorkers && rows.some((row) => row.processes > 1);
  const byNumber = new Map(all.map((row) => [caseKey(row, row.case), row]));

  return groups.map(([, members]) => {
    const alike = groupsOf(members, (row) => labelOf(row, splitting)).map(([, same]) => same);
    const lines = byWorkers ? scalingLines(alike, byNumber) : alike.map((same) => ({ kind: "", rows: same }));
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

/** What a place on the x axis stands for. Along the algorithms, each of their sizes has one. */
export function namedByX({ dimensions, x, colour, facet }: Layout): Dimension[] {
  return isAlgorithm(x) ? [x, ...dimensions.filter((one) => isSize(one) && one !== colour && one !== facet)] : [x];
}

/** The dimensions that differ within a panel and that the x axis does not account for. */
function splitters(layout: Layout, panels: Row[][]): Dimension[] {
  const { dimensions, x, colour, facet } = layout;
  const implied = [...namedByX(layout), WORKERS];
  if (x === WORKERS) implied.push(...[PROCESSES, THREADS].filter((one) => one !== colour && one !== facet));
  if (x === CURVE) implied.push(KEY_BITS);
  if (x === KEY_BITS && panels.every(hasOneCurvePerSize)) implied.push(CURVE);
  const differing = new Set(panels.flatMap((rows) => naming(dimensions, rows)));
  // A colour means the same in every panel, so a line is named for it even where it is alone.
  if (colour && colour !== facet) differing.add(colour);
  // Each algorithm has a usual length, which then tells no two of its cases apart.
  const oneLength = (rows: Row[]) =>
    groupsOf(rows, (row) => row.algorithm).every(
      ([, own]) => unique(own.map((row) => row.message_length)).length === 1,
    );
  if (isAlgorithm(x) && panels.every(oneLength))
    implied.push(...dimensions.filter((one) => one.name === "message_length" && one !== colour));
  return dimensions.filter((one) => differing.has(one) && !implied.includes(one));
}

export function hasOneCurvePerSize(rows: Row[]): boolean {
  return groupsOf(rows, (row) => row.key_bits).every(([, same]) => unique(same.map((row) => row.curve)).length === 1);
}

const caseKey = (row: Row, number: number | null) => `${row.experiment_id} ${row.phase} ${number}`;

/** The server says which line against workers a row is on, and where that line starts. */
function scalingLines(alike: NonEmpty<Row>[], byNumber: Map<string, Row>) {
  const lines = alike.flatMap((rows) =>
    groupsOf(
      rows.filter((row) => row.scaling_line !== null),
      (row) => row.scaling_line ?? "",
    ).map(([kind, grown]) => {
      const start = byNumber.get(caseKey(grown[0], grown[0].scaling_origin_case));
      return { kind, rows: (start ? [start, ...grown] : grown) as NonEmpty<Row> };
    }),
  );
  const drawn = new Set(lines.flatMap((line) => line.rows));
  const alone = alike.flat().filter((row) => !drawn.has(row));
  return [...lines, ...alone.map((row) => ({ kind: "serial", rows: [row] as NonEmpty<Row> }))];
}

/** Only an imported sweep without a serial run has other than 1 among them. */
export const workersOfBaselines = (rows: Row[]) =>
  unique(rows.filter((row) => row.baseline_case === row.case).map((row) => row.workers)).toSorted((a, b) => a - b);
