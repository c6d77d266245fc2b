/** The ways in which result rows differ: the axes of the spec, and a few that follow from them. */
import type { Catalogue, Row, Value } from "@/shared/api/types";
import { isPresent, unique } from "@/shared/collections";
import { capitalised, counted, formatCount } from "@/shared/units";

export interface Dimension {
  name: string;
  title: string;
  /** Null where it does not apply, as an option of another algorithm. */
  of: (row: Row) => Value | null;
  /** The row's value in words that need no title, such as "2 threads". */
  words: (row: Row) => string;
}

function column(name: keyof Row, title: string, words: (value: never, row: Row) => string = String): Dimension {
  return { name, title, of: (row) => row[name] as Value | null, words: (row) => words(row[name] as never, row) };
}

export const EXPERIMENT = column("experiment", "Experiment");
export const PHASE = column("phase", "Phase");
export const CURVE = column("curve", "Curve");
export const KEY_BITS = column("key_bits", "Key bits", (bits: number) => `${bits} bits`);
export const IMPLEMENTATION = column("implementation", "Implementation");
export const PROCESSES = column("processes", "Processes", (count: number) => counted(count, "process", "processes"));
export const THREADS = column("threads", "Threads", (count: number) => counted(count, "thread"));
export const WORKERS = column("workers", "Workers", (count: number) => counted(count, "worker"));

const PARAMETER_SET = "parameter_set";

export const isAlgorithm = ({ name }: Dimension) => name === "algorithm";
export const isLength = ({ name }: Dimension) => name === "message_length";
export const isSize = ({ name }: Dimension) => [CURVE.name, KEY_BITS.name, PARAMETER_SET].includes(name);

/** A parameter set is spoken with its algorithm, as the standards do: ML-KEM-768. */
const namesAlgorithm = (option: string, row: Row) =>
  option === PARAMETER_SET && typeof row.options[option] === "number";

export const algorithmOf = (row: Row, catalogue: Catalogue | undefined) =>
  catalogue?.algorithms.find(({ name }) => name === row.algorithm);

export const lengthUnit = (row: Row, catalogue: Catalogue | undefined) => algorithmOf(row, catalogue)?.length_unit;

/** Every dimension of these rows. The catalogue only supplies words, since imported rows may be unknown to it. */
export function dimensionsOf(rows: Row[], catalogue?: Catalogue): Dimension[] {
  const axes = catalogue?.algorithms.flatMap((algorithm) => algorithm.axes) ?? [];
  const titleOf = (row: Row) => algorithmOf(row, catalogue)?.title ?? row.algorithm;
  const options = unique(rows.flatMap((row) => Object.keys(row.options))).map((name): Dimension => {
    const spoken = name.replaceAll("_", " ").trim();
    return {
      name,
      title: axes.find((axis) => axis.name === name)?.title ?? capitalised(spoken),
      of: (row) => row.options[name] ?? null,
      words: (row) =>
        namesAlgorithm(name, row) ? `${titleOf(row)}-${row.options[name]}` : `${spoken} ${row.options[name]}`,
    };
  });
  const length = column("message_length", "Message length", (count: number, row) => {
    const unit = lengthUnit(row, catalogue);
    return unit ? counted(count, unit.replace(/s$/, ""), unit) : `length ${formatCount(count)}`;
  });
  const algorithm = column("algorithm", "Algorithm", (_, row) => titleOf(row));
  return [
    EXPERIMENT,
    PHASE,
    algorithm,
    CURVE,
    KEY_BITS,
    ...options.filter(isSize),
    length,
    IMPLEMENTATION,
    ...options.filter((one) => !isSize(one)),
    PROCESSES,
    THREADS,
    WORKERS,
  ];
}

/** Numbers rising, and names in the order of the cases. */
export function valuesOf(dimension: Dimension, rows: Row[]): Value[] {
  const values = unique(rows.map(dimension.of)).filter(isPresent);
  return isNumeric(values) ? values.toSorted((a, b) => a - b) : values;
}

export const isNumeric = (values: Value[]): values is number[] => values.every((value) => typeof value === "number");

export const varying = (dimensions: Dimension[], rows: Row[]) =>
  dimensions.filter((dimension) => valuesOf(dimension, rows).length > 1);

/** The dimensions that name these rows for a reader: those that vary, and with several algorithms their sizes. */
export function naming(dimensions: Dimension[], rows: Row[]): Dimension[] {
  const differing = varying(dimensions, rows);
  // A registered program has no implementation.
  const identifies = (one: Dimension) => isSize(one) || (one === IMPLEMENTATION && unique(rows.map(one.of)).length > 1);
  return differing.some(isAlgorithm)
    ? dimensions.filter((one) => differing.includes(one) || identifies(one))
    : differing;
}

/** A row in a few words. A curve stands for its size, and a parameter set for its algorithm. */
export function labelOf(row: Row, dimensions: Dimension[]): string {
  const sizeIsNamed = row.curve !== null && dimensions.includes(CURVE);
  const algorithmIsNamed = dimensions.some(({ name }) => namesAlgorithm(name, row));
  return dimensions
    .filter((dimension) => !(algorithmIsNamed && isAlgorithm(dimension)))
    .filter((dimension) => dimension.of(row) !== null && !(dimension === KEY_BITS && sizeIsNamed))
    .map((dimension) => dimension.words(row))
    .join(", ");
}
