"""The report's tables, and the results pivoted as a reader asks."""

from collections.abc import Mapping, Sequence

from pkbench.catalogue.schema import as_text
from pkbench.figures.amounts import amount_of, digits_of, unit_for
from pkbench.figures.pivot import Entry, Key, Layout, Pivot, pivot
from pkbench.figures.tables import Table
from pkbench.report.measures import SPEEDUP, TIME
from pkbench.report.shown import PHASE, WORKERS, Shown, is_number, title_of, values_of, words
from pkbench.results.display import Cells, constants_table, metric_columns, metric_text
from pkbench.specs.parameters import SIZE_AXES

_USUALLY_ACROSS = ("implementation", "algorithm", "threads", "processes", PHASE)


def results_table(shown: Shown, rows: Sequence[Cells]) -> Table:
    naming = shown.naming(shown.rows)
    header = ["Case", "Median", "Speedup", "95% interval", "Efficiency", "Flags"]
    lines = [[shown.words(row, naming) or row["algorithm"], *_results(row)] for row in rows]
    compared = any(row["baseline_case"] != row["case"] and SPEEDUP.of(row) for row in rows)
    useful = header if compared else ["Case", "Median", "Flags"]
    used = [place for place, title in enumerate(header) if title in useful and any(line[place] for line in lines)]
    return Table(
        caption=f"Results in the phase {rows[0][PHASE]}." + f" Speedup is over {shown.baseline}." * compared,
        header=[header[place] for place in used],
        rows=[[line[place] for place in used] for line in lines],
        numeric=[header[place] not in ("Case", "Flags") for place in used],
    )


def _results(row: Cells) -> list[str]:
    time, ratio = TIME.of(row), SPEEDUP.of(row)
    speedup, interval = digits_of(ratio, unit_for(SPEEDUP.measure, 1)) if ratio else ("", None)
    return [
        amount_of(time, TIME.measure)[0] if time else "",
        "baseline" if row["baseline_case"] == row["case"] and time else speedup,
        interval or "",
        f"{row['efficiency']:.0%}" if row["efficiency"] else "",
        "failed" if row["error"] else ", ".join(row["flags"]),
    ]


def metrics_table(shown: Shown, rows: Sequence[Cells]) -> Table | None:
    metrics, naming = metric_columns(rows, shown.axes, shown.experiment.own_metrics), shown.naming(shown.rows)
    if not metrics:
        return None
    return Table(
        caption=f"Medians over the rounds in the phase {rows[0][PHASE]}. results.csv has their 95% intervals.",
        header=["Case", *(metric.title for metric in metrics)],
        rows=[
            [shown.words(row, naming) or row["algorithm"], *(metric_text(row, one) for one in metrics)] for row in rows
        ],
        numeric=[False, *[True] * len(metrics)],
    )


def sizes_table(shown: Shown) -> Table | None:
    lines = constants_table(shown.rows, shown.experiment.option_names, shown.naming(shown.rows))
    if not lines:
        return None
    header, *rows = lines
    numeric = [False, *[True] * (len(header) - 1)]
    return Table(caption="Security levels and sizes.", header=header, rows=rows, numeric=numeric)


def pivoted(shown: Shown, down: Sequence[str] | None, across: Sequence[str] | None, *, intervals: bool) -> Pivot:
    """The results as a pivoted table: by default the times, with sizes down and implementations across."""
    quantity, rows = shown.quantity("time"), shown.rows
    # Axes that are not asked for go down in this order.
    axes = list(dict.fromkeys([PHASE, "algorithm", *(name for name in SIZE_AXES if name in shown.axes), *shown.axes]))
    titles = {name: title_of(name) for name in axes} | {WORKERS: "Workers"}
    if across is None:
        free = (name for name in _USUALLY_ACROSS if name not in (down or []) and len(values_of(name, rows)) > 1)
        across = [*free][:1]
    entries = [
        Entry(
            {name: _key(row[name]) for name in titles},
            quantity.of(row) or ("failed" if row["error"] else None),
            quantity.remark(row),
        )
        for row in rows
    ]
    derived = [WORKERS]
    if WORKERS in (*(down or []), *across):
        derived.append("threads")
    if all(row["curve"] for row in rows):
        derived.append("key_bits")
    common = shown.in_common(rows)
    about = f"All cases: {common}. " * bool(common) + shown.caption(rows, quantity, intervals=intervals)
    return pivot(entries, titles, Layout(down or [], across, intervals, derived), quantity.measure, about, _heading)


def _key(value: str | int | None) -> Key:
    return value if value is None or is_number(value) else as_text(value)


def _heading(keys: Mapping[str, Key]) -> str:
    return words(keys, keys)
