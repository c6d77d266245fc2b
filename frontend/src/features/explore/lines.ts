/** Which rows make one line. */
import type { Row } from "@/shared/api/types";
import { groupsOf, type NonEmpty, unique } from "@/shared/collections";
import {
  CURVE,
  type Dimension,
  isAlgorithm,
  isLength,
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
  /** The line's name without the coloured dimension. */
  variant: string;
}

interface Facet {
  title: string;
  lines: Line[];
}

/** Groups rows into panels and lines. `all` also has the rows that are filtered out, since a line may start at one. */
export function facetsOf(rows: Row[], layout: Layout, all: Row[] = rows): Facet[] {
  const { x, colour, facet } = layout;
  const groups = groupsOf(rows, (row) => facet?.of(row));
  const splitting = splittingDimensions(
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

/** The dimensions that the x axis accounts for in these panels, and that therefore part no lines. */
export function impliedByX(layout: Layout, panels: Row[][]): Dimension[] {
  const { dimensions, x, colour, facet } = layout;
  const followers = isAlgorithm(x) ? dimensions.filter(isLength) : isSize(x) ? [CURVE, KEY_BITS] : [];
  return [
    ...namedByX(layout),
    WORKERS,
    ...(x === WORKERS ? [PROCESSES, THREADS].filter((one) => one !== colour && one !== facet) : []),
    ...followers.filter((one) => panels.every((rows) => follows(one, x, rows))),
  ];
}

/** Whether each value of the leader comes with one value of the dimension, as each algorithm with its usual length. */
export function follows(dimension: Dimension, leader: Dimension, rows: Row[]): boolean {
  return groupsOf(rows, leader.of).every(([, same]) => unique(same.map(dimension.of)).length === 1);
}

/** The dimensions that differ within a panel and that the x axis does not account for. */
function splittingDimensions(layout: Layout, panels: Row[][]): Dimension[] {
  const { dimensions, x, colour, facet } = layout;
  const implied = impliedByX(layout, panels);
  const differing = new Set(panels.flatMap((rows) => naming(dimensions, rows)));
  // A colour means the same in every panel, so a line is named for it even where it is alone.
  const coloured = (one: Dimension) => one === colour && one !== facet && one !== x && one !== WORKERS;
  return dimensions.filter((one) => coloured(one) || (differing.has(one) && !implied.includes(one)));
}

const caseKey = (row: Row, number: number | null) => `${row.experiment_id} ${row.phase} ${number}`;

/** The lines against workers, by the server's `scaling_line` and `scaling_origin_case`. */
function scalingLines(alike: NonEmpty<Row>[], byNumber: Map<string, Row>) {
  const grown = alike.map((rows) =>
    groupsOf(
      rows.filter((row) => row.scaling_line !== null),
      (row) => row.scaling_line ?? "",
    ).map(([kind, own]) => {
      const start = byNumber.get(caseKey(own[0], own[0].scaling_origin_case));
      return { kind, rows: (start ? [start, ...own] : own) as NonEmpty<Row> };
    }),
  );
  const drawn = new Set(grown.flat().flatMap((line) => line.rows));
  const alone = (row: Row) => (drawn.has(row) ? [] : { kind: "serial", rows: [row] as NonEmpty<Row> });
  return alike.flatMap((rows, place) => [...(grown[place] ?? []), ...rows.flatMap(alone)]);
}

/** The baselines' distinct numbers of workers. Only an imported sweep without a serial run has any but 1. */
export const workersOfBaselines = (rows: Row[]) =>
  unique(rows.filter((row) => row.baseline_case === row.case).map((row) => row.workers)).toSorted((a, b) => a - b);
