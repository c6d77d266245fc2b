import io
import itertools
import re
import subprocess
import zipfile
from pathlib import Path

from pkbench.documents import read_document
from pkbench.specs.schema import Spec
from tests.synthetic import case, noisy, store
from tests.typesetting import ALL_LATIN, SPECIAL, compiled_text, fonts_of, needs_tex


def unpack(instance, experiment, folder):
    response = instance.api.get(f"/experiments/{experiment['id']}/report.zip")
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        archive.extractall(folder)
        return set(archive.namelist())


def test_the_archive_holds_the_tables_and_a_spec_that_reruns(instance, measured, tmp_path):
    assert unpack(instance, measured, tmp_path) > {"report.tex", "results.csv", "samples.csv", "spec.yaml"}
    assert Spec.parse(read_document((tmp_path / "spec.yaml").read_bytes())).model_dump() == measured["spec"]
    for name in ("results.csv", "samples.csv"):
        assert (tmp_path / name).read_bytes() == instance.api.get(f"/experiments/{measured['id']}/{name}").content
    tex = (tmp_path / "report.tex").read_text()
    assert measured["build"]["compiler"] in tex
    assert "each of 6 rounds" in tex.lower()


@needs_tex
def test_a_report_compiles_with_special_characters_everywhere(instance, tmp_path):
    cases = [
        case(noisy(1e6 / threads), threads=threads, implementation=name, facts={"work": ALL_LATIN, "kernel": name})
        for name in ("[a, b]", "*x_1=%")
        for threads in (1, 2, 1000)
    ]
    experiment = store(instance, cases, name=SPECIAL, machine="my_host#1", preset="anagreh")
    assert "references.bib" in unpack(instance, experiment, tmp_path)
    text = compiled_text(tmp_path)
    for expected in (SPECIAL, "my_host#1", "*x_1=%, 2 threads", "ideal, capped at the cores", "[U+4E2D]"):
        assert expected.replace(" ", "") in text.replace(" ", "")


@needs_tex
def test_a_report_without_workers_plots_times_and_admits_an_import(instance, tmp_path):
    table = 'implementation,time_ms\n"a,b_c",5\n"a,b_c",6\nd&e,0.001\n'
    unpack(instance, instance.api.post("/import", content=table).json()["imported"][0], tmp_path)
    text = compiled_text(tmp_path)
    assert "Median time (ms)" in text
    assert "not checked by pkbench" in text


@needs_tex
def test_its_parts_go_into_a_paper_of_two_columns_as_the_manual_shows(instance, tmp_path):
    cases = [case(noisy(1e6), phases=["encrypt"], threads=threads) for threads in (*range(1, 20), 1000, 2000)]
    unpack(instance, store(instance, cases), tmp_path)
    shown = (
        (Path(__file__).parents[2] / "docs/guides/reproduce-a-paper.md")
        .read_text()
        .split("```latex")[1]
        .split("```")[0]
    )
    (tmp_path / "report.tex").write_text(shown)
    text = compiled_text(tmp_path)
    assert "1 2 3 5 8 16 1000 Workers" in text
    assert "Speedup is over the same method as plain serial code" in text


def test_the_report_draws_the_lines_that_the_results_name(instance, tmp_path):
    shapes = [(1, 1), (1, 2), (2, 1), (2, 2)]
    cases = [case([ns], processes=p, threads=t) for ns, (p, t) in zip((12, 6, 8, 3), shapes, strict=True)]
    experiment = store(instance, cases)
    assert [(row["scaling_line"], row["scaling_origin_case"]) for row in instance.results(experiment)] == [
        (None, None),
        ("threads", 1),
        ("processes", 1),
        ("2 processes with threads", 3),
    ]
    unpack(instance, experiment, tmp_path)
    plots = (tmp_path / "parts/run-figure-1.tex").read_text().split(r"\addplot+")[1:]
    assert {re.findall(r"entry\{(.*)\}", plot)[0]: re.findall(r"\((\S+)\) -=", plot) for plot in plots} == {
        "threads": ["1,1", "2,2"],
        "processes": ["1,1", "2,1.5"],
        "2 processes with threads": ["2,1.5", "4,4"],
    }


@needs_tex
def test_a_report_of_several_algorithms_says_how_each_was_checked(instance, tmp_path):
    spec = {"algorithm": ["ec-multiply", "ed25519", "ml-kem"], "message_length": 2, "rounds": 1}
    unpack(instance, instance.measure(spec), tmp_path)
    assert "ml-kem-768" in compiled_text(tmp_path)
    tex = (tmp_path / "report.tex").read_text()
    for words in (
        "The outputs of ec-multiply were checked",
        "Every output of ed25519 and ml-kem was checked",
        "a sample by gmpy2 or kyber-py.",
        "spoilt signatures",
        "a pass of their own",
    ):
        assert words in tex


@needs_tex
def test_the_pdf_has_outline_fonts_distinct_captions_and_each_part_under_its_heading(instance, tmp_path):
    name = "an implementation whose name is too long for one line of a legend"
    cases = [
        case([1e6 / threads] * 6, phases=["sign", "verify"], threads=threads, implementation=one)
        for one in (name, "next")
        for threads in (1, 2, 3, 5, 8, 13, 21, 34, 55)
    ]
    unpack(instance, store(instance, cases, cores=2), tmp_path)
    text = compiled_text(tmp_path)
    assert fonts_of(tmp_path / "report.pdf") == {("Type 1", True)}
    assert re.findall(r"Phase: \w+|Results in the phase \w+|Methods", text) == [
        *(one for phase in ("sign", "verify") for one in (f"Phase: {phase}", *[f"Results in the phase {phase}"] * 2)),
        "Methods",
    ]
    captions = re.findall(r"\\caption\{(.*)\}", (tmp_path / "report.tex").read_text())
    assert len(set(captions)) == len(captions) == 6
    assert "ymode=log" in (tmp_path / "parts/sign-figure-1.tex").read_text()

    # The wrapped entry's last word lies above the next entry.
    words = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "report.pdf", "-"], text=True)
    boxes = re.findall(r'yMin="(\S+)" xMax="\S+" yMax="(\S+)">(legend|next)<', words)
    pairs = [(above, below) for above, below in itertools.pairwise(boxes) if (above[2], below[2]) == ("legend", "next")]
    assert pairs
    assert not any(abs(float(above[0]) - float(below[0])) < 6 for above, below in pairs)


def test_a_serial_case_keeps_its_place_in_the_legend_as_on_the_page(instance, tmp_path):
    cases = [case([1e6], implementation="alpha"), *(case([1e6], implementation="beta", threads=n) for n in (1, 2))]
    unpack(instance, store(instance, cases), tmp_path)
    figure = (tmp_path / "parts/run-figure-1.tex").read_text()
    assert figure.index("alpha") < figure.index("beta")


def test_a_phase_names_a_file_only_if_it_is_a_plain_word(instance, tmp_path):
    names = unpack(instance, store(instance, [case([1], phases=["../up", "run"])]), tmp_path)
    assert {name for name in names if "table" in name} == {"parts/phase1-table-1.tex", "parts/run-table-1.tex"}
