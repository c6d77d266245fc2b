/** What the explorer shows: the choices in the address, and for the rest whatever suits these rows. */
import type { Catalogue, Metric, Phase, Row } from "@/shared/api/types";
import { spansWidely } from "@/shared/charts/scales";
import { unique } from "@/shared/collections";
import {
  CURVE,
  type Dimension,
  dimensionsOf,
  EXPERIMENT,
  IMPLEMENTATION,
  isAlgorithm,
  isNumeric,
  lengthUnit,
  KEY_BITS,
  labelOf,
  PHASE,
  PROCESSES,
  THREADS,
  valuesOf,
  varying,
  WORKERS,
} from "@/shared/results/dimensions";
import { ALL, ONLY, suitsAll, wantedRows } from "./address";
import { facetsOf, impliedByX, type Layout } from "./lines";
import type { Question } from "./requests";
import { type Measure, measuresOf, LATENCY, OPERATIONS, SPEEDUP, THROUGHPUT, TIME } from "./measures";

export const CHARTS = { lines: "Lines", grid: "Heat map: processes by threads", size: "Heat map: size by workers" };

export const NO_DIMENSION = "none";

const SIZES = ["message_length", "key_bits"];
const MOST_LINES = 8;
const MOST_HEAT_MAPS = 4;
const FACET_ABOVE_LINES = 4;
const MOST_DEFAULT_PANELS = 6;
const MOST_PANELS = 24;

export interface Filter {
  dimension: Dimension;
  values: string[];
  chosen: string;
}

export interface View extends Layout {
  chart: keyof typeof CHARTS;
  measure: Measure;
  measures: Measure[];
  metrics: Metric[];
  reference: string;
  /** The dimensions that vary, and so can be laid out. */
  choosable: Dimension[];
  /** The dimensions that can go down the heat map of size by workers. */
  sizes: Dimension[];
  size: Dimension;
  phase: Filter;
  filters: Filter[];
  logX: boolean;
  logY: boolean;
  /** All cases in the chosen phase, failed and waiting ones too. */
  phaseRows: Row[];
  /** The measured cases that pass the filters. */
  rows: Row[];
  /** Whether some algorithm counts its message in operations. */
  ofOperations: boolean;
  /** The view that the same choices give of only these rows. */
  narrowedTo: (rows: Row[]) => View;
}

export const filterName = (dimension: Dimension) => ONLY + dimension.name;

/**
 * The view for an address. `all` has the rows that `wantedRows` asks for, and `phases` those of the whole experiment.
 */
export function resolveView(
  all: Row[],
  phases: Phase[],
  params: URLSearchParams,
  catalogue?: Catalogue,
  metrics: Metric[] = [],
): View {
  const dimensions = dimensionsOf(all, catalogue);
  const differing = varying(dimensions, all);
  const choosable = dimensions.filter((one) => (one === PHASE ? phases.length > 1 : differing.includes(one)));
  const asked = (name: string, among = choosable) => among.find((one) => one.name === params.get(name)) ?? null;
  const wanted = params.get("chart");
  const chart = wanted === "grid" || wanted === "size" ? wanted : "lines";
  const lined = (name: string) => (chart === "lines" ? asked(name) : null);

  const parallel = choosable.includes(WORKERS);
  // Algorithms that count operations are there to be chosen among, so their rate matters before their speedup.
  const ofOperations = all.some((row) => lengthUnit(row, catalogue) === "operations");
  const x =
    lined("x") ?? (ofOperations ? choosable.find(isAlgorithm) : null) ?? (parallel ? WORKERS : defaultX(choosable));
  const colours = isAlgorithm(x) && ofOperations ? [EXPERIMENT, IMPLEMENTATION] : [EXPERIMENT];
  const colour =
    lined("colour") ?? (params.has("colour") ? null : (colours.find((one) => choosable.includes(one)) ?? null));
  const sizes = SIZES.flatMap((name) => dimensions.filter((one) => one.name === name));
  const size = asked("size", sizes) ?? sizes.find((one) => choosable.includes(one)) ?? sizes[0] ?? KEY_BITS;
  const taken: (Dimension | null)[] = {
    lines: [x, colour, lined("facet")],
    grid: [PROCESSES, THREADS],
    size: [size, PROCESSES, THREADS],
  }[chart];
  if (taken.includes(WORKERS)) taken.push(PROCESSES, THREADS);
  if (taken.includes(KEY_BITS) || taken.includes(CURVE)) taken.push(KEY_BITS, CURVE);

  const { reference, phase: chosenPhase = ALL } = wantedRows(params, phases);
  const phase = { dimension: PHASE, values: phases.map(({ name }) => name), chosen: chosenPhase };
  const filters = filterable(dimensions, all).map((dimension) => {
    const values = valuesOf(dimension, all).map(String);
    return { dimension, values, chosen: values.find((value) => value === params.get(filterName(dimension))) ?? ALL };
  });
  // The layout follows the planned cases and not the measured ones, so that it holds still while they arrive.
  let planned = filters.reduce(passing, all);

  const layout: Layout = { dimensions, x, colour, facet: lined("facet") };
  // To filter these would take places off the x axis, and hide whole algorithms.
  if (chart === "lines") taken.push(...impliedByX(layout, [planned]));
  if (
    chart === "lines" &&
    !params.has("facet") &&
    differing.includes(PHASE) &&
    !taken.includes(PHASE) &&
    !phases.some(suitsAll)
  ) {
    layout.facet = PHASE;
  }
  if (
    chart === "lines" &&
    !layout.facet &&
    params.get("facet") !== NO_DIMENSION &&
    countLines(planned, layout) > FACET_ABOVE_LINES
  ) {
    layout.facet = defaultFacet(
      filters.map((filter) => filter.dimension).filter((one) => !taken.includes(one)),
      planned,
    );
    taken.push(layout.facet);
  }

  const crowded = () =>
    chart === "lines"
      ? countLines(planned, layout) > MOST_LINES
      : unique(
          planned.map((row) =>
            labelOf(
              row,
              dimensions.filter((one) => one !== WORKERS && !taken.includes(one)),
            ),
          ),
        ).length > MOST_HEAT_MAPS;
  for (const filter of filters) {
    const free =
      !taken.includes(filter.dimension) && filter.dimension !== EXPERIMENT && !params.has(filterName(filter.dimension));
    if (!free || valuesOf(filter.dimension, planned).length < 2 || !crowded()) continue;
    const chosen = commonest(filter.dimension, planned);
    const fewer = passing(planned, { ...filter, chosen });
    // Hiding results is no use if as many lines remain.
    if (chart === "lines" && countLines(fewer, layout) === countLines(planned, layout)) continue;
    [filter.chosen, planned] = [chosen, fewer];
  }

  const panels = unique(planned.map((row) => layout.facet?.of(row))).slice(0, MOST_PANELS);
  const rows = planned.filter((row) => row.median_ns !== null && panels.includes(layout.facet?.of(row)));
  const measures = measuresOf(all, metrics, catalogue, [params.get("y"), ofOperations ? OPERATIONS : null]);
  const named = (wanted: string | null) => measures.find(({ name }) => name === wanted);
  // Each experiment's speedup over its own serial run would not say which of them is faster.
  const usual = choosable.includes(EXPERIMENT)
    ? TIME
    : (named(ofOperations ? OPERATIONS : null) ?? (parallel ? SPEEDUP : TIME));
  const byDefault = params.has("reference") ? SPEEDUP : usual;
  const measure = named(params.get("y")) ?? byDefault;
  const switched = (name: string, values: unknown[]) =>
    params.has(name) ? params.get(name) === "1" : spansWidely(values);
  const logX = switched("logx", valuesOf(x, planned));
  const logY = switched(
    "logy",
    rows.map((row) => measure.of(row)[0]),
  );
  return {
    ...layout,
    chart,
    measure,
    measures,
    metrics,
    reference,
    choosable,
    sizes,
    size,
    phase,
    filters,
    logX,
    logY,
    ofOperations,
    phaseRows: all,
    rows,
    narrowedTo: (some) => ({ ...resolveView(some, phases, params, catalogue, metrics), phaseRows: all }),
  };
}

/** What to ask the server, so that its sentences are about what the chart shows. */
export function questionIn({ reference, phase, filters }: View): Question {
  const only = filters.flatMap(({ dimension, chosen }) => (chosen === ALL ? [] : `${dimension.name}=${chosen}`));
  return { reference, phase: phase.chosen === ALL ? undefined : phase.chosen, only };
}

/** The rows that pass the filters, but have no value on one of the chart's axes. */
export function undrawn({ rows, measure, chart, x, size }: View): Row[] {
  const across = { lines: x, size, grid: null }[chart];
  return rows.filter((row) => measure.of(row)[0] === null || across?.of(row) === null);
}

/** The measures that go under the main chart. */
export function companionsOf({ measure, measures, ofOperations, choosable, rows }: View): Measure[] {
  const speedup = choosable.includes(WORKERS) ? [SPEEDUP.name] : [];
  const names = ofOperations ? [OPERATIONS, ...speedup, LATENCY] : [TIME.name, THROUGHPUT];
  const offered = measures.filter((one) => one !== measure && names.includes(one.name));
  return offered.filter((one) => rows.some((row) => one.of(row)[0] !== null));
}

function defaultX(choosable: Dimension[]): Dimension {
  const preferred = ["implementation", ...SIZES].flatMap((name) => choosable.filter((one) => one.name === name));
  return preferred[0] ?? choosable.find((one) => one !== PHASE) ?? WORKERS;
}

function defaultFacet(free: Dimension[], rows: Row[]): Dimension | null {
  return (
    varying(free, rows).find((one) => one !== EXPERIMENT && valuesOf(one, rows).length <= MOST_DEFAULT_PANELS) ?? null
  );
}

function filterable(dimensions: Dimension[], rows: Row[]): Dimension[] {
  const onCurves = rows.every((row) => row.curve !== null);
  return varying(dimensions, rows).filter((one) => one !== PHASE && one !== WORKERS && !(one === KEY_BITS && onCurves));
}

/** The rows that pass a filter, which include those to which its dimension does not apply. */
function passing(rows: Row[], { dimension, chosen }: Filter): Row[] {
  return chosen === ALL ? rows : rows.filter((row) => String(dimension.of(row) ?? chosen) === chosen);
}

function countLines(rows: Row[], layout: Layout): number {
  return unique(facetsOf(rows, layout).flatMap((facet) => facet.lines.map((line) => line.name))).length;
}

/** The dimension's most frequent value. Among equals, it is the largest number or the first name. */
function commonest(dimension: Dimension, rows: Row[]): string {
  const values = valuesOf(dimension, rows);
  const groups = Map.groupBy(rows, dimension.of);
  const count = (value: (typeof values)[number]) => groups.get(value)?.length ?? 0;
  return String((isNumeric(values) ? values.toReversed() : values).toSorted((a, b) => count(b) - count(a))[0]);
}
