"""Posted figures as PDF, pgfplots and tables."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pkbench import limits
from pkbench.figures.model import Figure
from pkbench.figures.pgfplots import pgfplots
from tests.typesetting import ALL_LATIN, MARKUP, SPECIAL, compiled_text, fonts_of, needs_tex, text_of, unspaced

TIME = {"title": "Time", "unit": "ns"}


def lines(names=("ours", "theirs"), title="Signing", panels=("",), xs=(1024, 4096), **axis):
    def series(place, name):
        values = [1000 * (place + 1) * (step + 1) for step in range(len(xs))]
        points = [{"x": x, "value": y, "low": y * 0.9, "high": y * 1.2} for x, y in zip(xs, values, strict=True)]
        return {"name": name, "look": {"colour": place, "marker": place}, "points": points}

    drawn = [{"title": panel, "series": [series(*one) for one in enumerate(names)]} for panel in panels]
    return {"title": title, "chart": {"kind": "plot", "x": {"title": "Bits", **axis}, "measure": TIME, "panels": drawn}}


def bars(names, note=""):
    drawn = [{"name": name, "value": 1500.0 * place, "note": note} for place, name in enumerate(names, start=1)]
    return {"title": "Bars", "caption": note, "chart": {"kind": "bars", "measure": TIME, "bars": drawn}}


def heat_map(rows, columns):
    cells = [{"row": row, "column": column, "value": 2, "low": 1.9, "high": 2.1} for row in rows for column in columns]
    sides = {"down": {"title": "Down", "values": rows}, "across": {"title": "Across", "values": columns}}
    measure = {"title": "Speedup", "unit": "×", "parity": 1}
    return {"title": "Heat", "chart": {"kind": "heat-map", "measure": measure, "panels": [{"cells": cells}], **sides}}


def post(instance, form, figure, **params):
    response = instance.api.post(f"/figures/{form}", json=figure, params=params)
    assert response.status_code == 200, response.text
    return response


def in_two_columns(folder, sources):
    """In a document with LaTeX's default fonts. Returns its text and its log."""
    start = r"\documentclass[twocolumn]{article}\usepackage{array,booktabs,pgfplots}\begin{document}"
    (folder / "report.tex").write_text("\n".join([start, *sources, r"\end{document}"]))
    return compiled_text(folder), (folder / "report.log").read_text(errors="replace")


@needs_tex
def test_every_kind_fits_a_column_with_outline_fonts(instance, tmp_path):
    dates = lines(xs=(1.7e12, 1.7e12 + 6e4))
    for point in (point for series in dates["chart"]["panels"][0]["series"] for point in series["points"]):
        point["x_text"] = f"minute {point['x'] % 1e6 // 6e4:.0f}"
    figures = [
        lines([f"a library with a long name, version {number}" for number in range(8)], log=True),
        lines(panels=("first", "second", "third"), xs=("P-256", "P-384"), categories=["P-256", "P-384"]),
        dates,
        bars(["openssl", "a library with a long name and more"]),
        heat_map(["1", "2"], [str(2**power) for power in range(8)]),
    ]
    sources = [post(instance, "pgfplots", figure).text for figure in figures]
    text, log = in_two_columns(tmp_path, [*sources, post(instance, "table", figures[0]).json()["latex"]])
    assert not re.search("Overfull|too large", log)
    assert fonts_of(tmp_path / "report.pdf") == {("Type 1", True)}
    for words in ("version 7", "third", "minute 0", "minute 1", "3.00", "128", "1.90 to 2.10"):
        assert words in text


def test_pgfplots_has_the_values_and_tells_lines_apart_without_colour():
    source = pgfplots(Figure.model_validate(lines()), "label")
    assert "ylabel={Time (µs)}" in source
    assert "(4096,4) -= (0,0.4) += (0,0.8)" in source
    looks = re.findall(r"pt, (solid|dash[^,]*), mark=([^,]*)", source)
    assert [len(set(kind)) for kind in zip(*looks, strict=True)] == [2, 2]


@needs_tex
def test_users_text_stays_text_in_latex(instance, tmp_path):
    odd = [SPECIAL, "a,b={c}", "[x]", '"q" «ą»']
    figures = [lines(odd, SPECIAL + ALL_LATIN, odd[:2], odd, categories=odd), bars(odd, "%\n\n"), heat_map(odd, odd)]
    sources = [post(instance, "pgfplots", figure).text for figure in figures]
    text, _ = in_two_columns(tmp_path, [*sources, post(instance, "table", figures[0]).json()["latex"]])
    for words in (r"\input{missing}", "a,b={c}", "[x]", "[U+4E2D]"):
        assert words in unspaced(text)


@needs_tex
@pytest.mark.parametrize("figure", [lines(["Dvořák 2×", "<b>中"]), bars(["Dvořák 2×", "<b>中"])])
def test_a_pdf_is_a_vector_drawing_with_embedded_truetype(instance, tmp_path, figure):
    response = post(instance, "pdf", figure | {"title": '../a"\r\nb: Größe'})
    assert response.headers["content-disposition"] == 'attachment; filename="a-b-groe-figure.pdf"'
    pdf = tmp_path / "figure.pdf"
    pdf.write_bytes(response.content)
    assert fonts_of(pdf) == {("TrueType", True)}
    assert len(subprocess.check_output(["pdfimages", "-list", pdf]).splitlines()) == 2
    for words in ("Größe", "Time (µs)", "Dvořák 2×", "<b>[U+4E2D]"):
        assert words in text_of(pdf)


def test_an_svg_puts_bars_in_proportion_and_keeps_markup_as_text():
    from pkbench.figures.drawing import svg

    root = ElementTree.fromstring(svg(Figure.model_validate(bars(["<a>&\x01", "中"], MARKUP))))
    first, second = (float(box.get("width")) for box in root.iterfind(".//{*}rect"))
    assert second == pytest.approx(2 * first)
    assert {element.tag.partition("}")[2] for element in root.iter()} == {
        "svg",
        "title",
        "g",
        "polyline",
        "rect",
        "text",
    }
    for words in ("<a>&", "中", MARKUP):
        assert unspaced(words) in unspaced("".join(root.itertext()))


_numbers = st.floats(-1e100, 1e100) | st.sampled_from([0, 1, 1e-320, 1e12])
_points = st.fixed_dictionaries({"x": _numbers, "value": _numbers, "low": _numbers | st.none(), "high": _numbers})


@settings(max_examples=40)
@given(
    st.lists(_points, min_size=1, max_size=3), st.booleans(), st.sampled_from(["ns", "%", "B/s"]), _numbers, st.text()
)
def test_any_numbers_can_be_drawn(points, log, unit, parity, text):
    from pkbench.figures.drawing import pdf

    measure = {"title": text, "unit": unit, "log": log, "parity": parity}
    values = [{name: one[name] for name in ("value", "low", "high")} for one in points]
    panels = [{"series": [{"name": text, "points": points}]}]
    grid = heat_map([text], [str(place) for place in range(len(values))])["chart"]
    cells = [cell | value for cell, value in zip(grid["panels"][0]["cells"], values, strict=True)]
    for chart in (
        {"kind": "plot", "x": {"title": text, "log": log}, "panels": panels},
        {"kind": "bars", "bars": [value | {"name": text} for value in values]},
        grid | {"panels": [{"cells": cells}]},
    ):
        figure = Figure.model_validate({"chart": chart | {"measure": measure}})
        assert pdf(figure).startswith(b"%PDF")
        assert not re.search(r"[(,=]-?(nan|inf)\b", pgfplots(figure, "label"))


@pytest.mark.parametrize(
    ("figure", "status", "cause"),
    [
        (bars([]), 422, "needs 1 to"),
        (bars(["a"] * (limits.FIGURE_VALUES + 1)), 422, "needs 1 to"),
        (bars(["a"]) | {"caption": "a" * limits.FIGURE_BYTES}, 413, "limit"),
        (lines(xs=("a", "b")), 422, "categories"),
        (lines(xs=("a", "b"), categories=["a"]), 422, "categories"),
        (lines(xs=(1, 1e200)), 422, "less than"),
        (heat_map(["a", "a"], ["b"]), 422, "same place"),
    ],
)
def test_a_bad_figure_is_refused(instance, figure, status, cause):
    response = instance.api.post("/figures/pdf", json=figure)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_a_charts_table_pivots_and_never_overwrites_a_cell(instance):
    table = post(instance, "table", lines(), intervals=False).json()["table"]
    assert [table["header"], *table["rows"]] == [
        ["Bits", "ours", "theirs"],
        ["1024", "1.00", "2.00"],
        ["4096", "2.00", "4.00"],
    ]
    assert table["caption"] == "Time (µs) by series: Signing."
    turned = post(instance, "table", lines(), down="series", across="x").json()["table"]
    assert turned["rows"][1] == ["theirs", "2.00 (1.80 to 2.40)", "4.00 (3.60 to 4.80)"]
    assert post(instance, "table", lines(panels=("a", "b"))).json()["down"] == ["x", "panel"]
    same_names = post(instance, "table", bars(["a", "a"])).json()["table"]
    assert same_names["rows"] == [["a", "1", "1.50"], ["a", "2", "3.00"]]


def test_markdown_keeps_its_cells_and_its_text(instance):
    written = post(instance, "table", bars([MARKUP, "a|b\\|\nc", "www.x.invalid :x: @y"])).json()["markdown"]
    rows = written.splitlines()[2:]
    assert [len(re.findall(r"\|", re.sub(r"\\.", "", row))) for row in rows] == [3] * 5
    assert not re.search(r"[<>\[\]`*@]|www\.|:x", re.sub(r"\\.", "", written))


def test_the_server_starts_without_the_drawing_library():
    code = "import sys, pkbench.api.app, pkbench.cli; sys.exit(bool({'reportlab', 'PIL'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_sure_difference_does_not_round_to_one(instance):
    ratio = {"name": "a", "value": 1.004, "low": 1.001, "high": 1.007}
    figure = {"chart": {"kind": "bars", "measure": {"title": "Speedup", "unit": "×"}, "bars": [ratio]}}
    assert post(instance, "table", figure).json()["table"]["rows"] == [["a", "1.004 (1.001 to 1.007)"]]
