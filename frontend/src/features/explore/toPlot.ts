import type { Finding, Row } from "@/shared/api/types";
import type { Look, Plot, Point, Series, YAxis } from "@/shared/charts/plot";
import { groupsOf, isPresent, unique } from "@/shared/collections";
import { isAlgorithm, isNumeric, labelOf, PROCESSES, THREADS, valuesOf, WORKERS } from "@/shared/results/dimensions";
import { counted, formatInterval } from "@/shared/units";
import { OWN } from "./address";
import { facetsOf, type Line, namedByX, workersOfBaselines } from "./lines";
import { SPEEDUP } from "./measures";
import type { View } from "./view";

const OF_BATCHES = "(whole batches)";

export interface Context {
  findings: Finding[];
  open: (row: Row) => void;
}

export function yAxisOf({ measure, logY }: View): YAxis {
  return { title: measure.title, log: logY, ...measure.axis };
}

export function pointOf(row: Row, x: Point["x"], { measure }: View, { open }: Context): Point | null {
  const [y, low, high] = measure.of(row);
  if (y === null) return null;
  const baseline = measure.hasBaseline && row.baseline ? `Against ${row.baseline}` : null;
  const notes = [
    measure.qualifier?.(row),
    row.workers > 1 ? labelOf(row, [PROCESSES, THREADS]) : null,
    baseline,
    row.library,
    row.work,
    row.warning,
    ...row.flags,
  ];
  return { x, y, low, high, notes: notes.filter(isPresent), open: () => open(row) };
}

export function toPlot(view: View, context: Context): Plot {
  const { x, measure, reference } = view;
  const rows = view.rows.filter((row) => x.of(row) !== null && measure.of(row)[0] !== null);
  const numeric = isNumeric(valuesOf(x, rows));
  const named = namedByX(view);
  const category = (row: Row) => (named.length > 1 ? labelOf(row, named) : String(x.of(row)));
  const place = (row: Row) => (numeric ? Number(x.of(row)) : category(row));
  const categories = numeric ? undefined : unique(rows.map(category));
  const facets = facetsOf(rows, view, view.phaseRows);
  const lookOf = looks(
    facets.flatMap((facet) => facet.lines),
    view,
  );

  const batched = (line: Line) => line.rows.some((row) => measure.qualifier?.(row));

  const panels = facets.map(({ title: subject, lines }) => {
    // Said once in the title where it can be, so that the panels still share their legend's entries.
    const inTitle = subject !== "" && lines.every(batched);
    const title = inTitle ? `${subject} ${OF_BATCHES}` : subject;
    const measured = lines.map((line): Series => {
      const points = line.rows.map((row) => pointOf(row, place(row), view, context)).filter(isPresent);
      return {
        name: batched(line) && !inTitle ? `${line.name} ${OF_BATCHES}` : line.name,
        look: lookOf(line),
        points: numeric ? points.sort((a, b) => Number(a.x) - Number(b.x)) : points,
      };
    });
    const shown = lines.flatMap((line) => line.rows);
    // Both guides are speedups over the own serial run, as the workers grow.
    const scaling =
      measure === SPEEDUP &&
      reference === OWN &&
      [WORKERS, THREADS, PROCESSES].includes(x) &&
      shown.every((row) => x.of(row) === row.workers);
    const guides = scaling
      ? [...lines.flatMap((line) => fitsOf(line, lookOf(line), context.findings)), ...ideals(shown, view.phaseRows)]
      : [];
    // Few algorithms have any one phase, so a panel has places only for its own.
    const own = isAlgorithm(x) ? categories?.filter((one) => shown.some((row) => category(row) === one)) : undefined;
    const marks = shown.every((row) => x.of(row) === row.workers) ? spillsIn(shown) : [];
    return { title, series: [...measured, ...guides], categories: own, marks };
  });
  const title = x === WORKERS ? "Workers (processes × threads)" : x.title;
  return {
    x: { title, log: view.logX, categories },
    y: yAxisOf(view),
    panels,
  };
}

/** Each line has its own colour and marker. With a coloured dimension, markers and dashes tell the rest apart. */
function looks(lines: Line[], { colour }: View): (line: Line) => Look {
  const colourKey = (line: Line) => (colour ? colour.of(line.rows.at(-1) ?? line.rows[0]) : line.name);
  const [names, colours, variants] = [
    unique(lines.map((line) => line.name)),
    unique(lines.map(colourKey)),
    unique(lines.map((line) => line.variant)),
  ];
  return (line) => ({
    colour: colours.indexOf(colourKey(line)),
    marker: names.indexOf(line.name),
    dash: colour ? variants.indexOf(line.variant) : 0,
  });
}

/**
 * The lines of ideal speedup: one for each number of cores, since compared experiments may be of different machines.
 */
function ideals(rows: Row[], all: Row[]): Series[] {
  const [fewest = 1, ...others] = workersOfBaselines(all);
  // Speedups over different numbers of workers share no ideal.
  if (others.length > 0) return [];
  const most = (values: number[]) => Math.max(...values);
  const reaches = groupsOf(rows, (row) => row.experiment_id).map(([, own]) => ({
    cores: most(own.map((row) => row.ideal_speedup)),
    workers: most(own.map((row) => row.workers)),
  }));
  const first = Math.min(...rows.map((row) => row.workers));
  return groupsOf(reaches, ({ cores }) => cores).map(([cores, same]) => {
    const last = most(same.map(({ workers }) => workers));
    // Every count up to the cores, so that the line bends rightly on a logarithmic axis.
    const counts = unique([first, ...Array.from({ length: cores }, (_, index) => index + 1), last]).filter(
      (count) => count >= first,
    );
    return {
      name: last > cores ? `Ideal, capped at ${counted(cores, "core")}` : `Ideal, up to ${counted(cores, "worker")}`,
      guide: "ideal",
      look: { colour: 0, marker: 0, dash: 0 },
      points: counts.map((count) => ({ x: count, y: Math.min(count, cores) / fewest })),
    };
  });
}

/** Marks at the first cases to spill onto a second socket, SMT siblings or efficiency cores, as the server says. */
function spillsIn(rows: Row[]) {
  const firsts = rows.filter((row) => row.first_spill);
  return groupsOf(firsts, (row) => row.workers).map(([x, own]) => ({
    x,
    label: unique(own.map((row) => row.first_spill)).join(", "),
  }));
}

function fitsOf(line: Line, look: Look, findings: Finding[]): Series[] {
  const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
  return findings
    .filter((finding) => finding.phase === line.rows[0].phase)
    .flatMap((finding) => finding.fits)
    .filter((fit) => fit.cases.every((number) => line.rows.some((row) => row.case === number)))
    .map((fit) => {
      const interval = formatInterval(fit.serial_fraction_low, fit.serial_fraction_high, percent);
      return {
        name: `Amdahl fit, ${fit.label}: ${percent(fit.serial_fraction)} serial${interval ? ` (${interval})` : ""}`,
        guide: "fit",
        look,
        points: fit.curve.map(([x, y]) => ({ x, y })),
      };
    });
}
