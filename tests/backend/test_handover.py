"""Reports and tables that follow a page's view."""

import base64
import io
import re
import zipfile
from html.parser import HTMLParser

import pytest

from tests.synthetic import case, noisy, store
from tests.typesetting import MARKUP, unspaced

TIMES = {"ours": 1e6, "openssl": 2e6}


@pytest.fixture(scope="module")
def swept(instance):
    """Ours is twice as fast, a doubled key takes four times as long, and a second thread halves the time."""
    cases = [
        case(
            [ns * (bits / 1024) ** 2 / threads] * 6,
            phases=["sign", "verify"],
            implementation=name,
            key_bits=bits,
            threads=threads,
        )
        for name, ns in TIMES.items()
        for bits in (2048, 1024)
        for threads in (1, 2)
    ]
    return store(instance, cases)


def fetch(instance, experiment, name, query=""):
    response = instance.api.get(f"/experiments/{experiment['id']}/{name}?{query}")
    assert response.status_code == 200, response.text
    return response


def files_of(instance, experiment, query=""):
    with zipfile.ZipFile(io.BytesIO(fetch(instance, experiment, "report.zip", query).content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def cells(instance, experiment, query):
    table = fetch(instance, experiment, "table", query).json()["table"]
    return [table["header"], *table["rows"]]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_a_table_has_sizes_down_and_implementations_across(instance, swept):
    query = "phase=sign&only.threads=1"
    assert cells(instance, swept, query) == [
        ["Key bits", "ours", "openssl"],
        ["1024", "1.00", "2.00"],
        ["2048", "4.00", "8.00"],
    ]
    assert r"2048 & 4.00 & 8.00 \\" in fetch(instance, swept, "table.tex", query).text
    assert "|2048|4.00|8.00|" in unspaced(fetch(instance, swept, "table.md", query).text)
    assert cells(instance, swept, "phase=sign&only.key_bits=1024&y=speedup&reference=openssl&across=threads") == [
        ["Implementation", "1 thread", "2 threads"],
        ["ours", "2.00", "4.00"],
        ["openssl", "1.00", "2.00"],
    ]


def test_axes_that_were_not_asked_for_get_rows_of_their_own(instance, swept):
    header, *rows = cells(instance, swept, "down=key_bits&across=implementation")
    assert header == ["Key bits", "Phase", "Threads", "ours", "openssl"]
    assert (len(rows), rows[1]) == (8, ["1024", "sign", "2", "0.500", "1.00"])


def test_a_table_shows_a_narrow_interval_a_failure_and_a_gap(instance):
    cases = [
        case([1e6 + 80 * step for step in range(6)], key_bits=1),
        case([], key_bits=2, facts={"error": "crashed"}),
        case([2e6], key_bits=1, implementation="theirs"),
    ]
    assert cells(instance, store(instance, cases), "")[1:] == [
        ["1", "1.0002 (1.0000 to 1.0004)", "2.00"],
        ["2", "failed", "\u2013"],
    ]


def test_the_archive_follows_the_view(instance, swept):
    files = files_of(instance, swept, "reference=openssl&phase=verify&y=speedup&x=key_bits&only.threads=2&logy=0")
    chart = files["parts/view-chart-1.tex"]
    assert "xlabel={Key bits}" in chart
    assert re.findall(r"\((\S+)\) -=", chart) == ["1024,4", "2048,4", "1024,2", "2048,2"]
    assert "the serial run of openssl" in files["parts/verify-table-1.tex"]
    assert not [name for name in files if "sign" in name]
    assert "1 thread" not in files["parts/verify-table-1.tex"]
    assert files["results.csv"] == fetch(instance, swept, "results.csv", "reference=openssl").text

    heat_map = files_of(instance, swept, "chart=size&y=time&phase=sign&only.implementation=ours")[
        "parts/view-chart-1.tex"
    ]
    assert re.findall(r"cs:(\d,\d)\) \{(\S+)", heat_map) == [
        ("0,0", "1.00"),
        ("1,0", "500"),
        ("0,1", "4.00"),
        ("1,1", "2.00"),
    ]


def test_without_a_view_it_has_every_phase_and_leads_with_the_answer(instance, swept):
    files = files_of(instance, swept)
    assert {f"parts/{phase}-{kind}-1.tex" for phase in ("sign", "verify") for kind in ("figure", "table")} < set(files)
    assert not [name for name in files if "view" in name]
    sentence = instance.get(f"/experiments/{swept['id']}/answer")["contests"][0]["sentence"]
    assert files["report.tex"].index(sentence) < files["report.tex"].index(r"\begin{figure}")
    assert "bars are speedups over the case that has implementation=openssl" in files["report.tex"]


@pytest.mark.parametrize("name", ["report.zip", "report.html", "table"])
@pytest.mark.parametrize("query", ["phase=nothing", "y=nothing", "only.nothing=1", "only.threads=nothing"])
def test_an_unknown_part_of_a_view_is_refused(instance, swept, name, query):
    response = instance.api.get(f"/experiments/{swept['id']}/{name}?{query}")
    assert (response.status_code, response.json()["field"]) == (422, query.partition("=")[0])


def test_the_page_holds_its_data_and_users_text_stays_text(instance):
    texts = {name: f"{name}{MARKUP}" for name in ("name", "notes", "phase", "option", "error", "library")}
    cases = [
        case(noisy(1e6 * place), phases=[texts["phase"]], implementation=name, variant=texts["option"], facts=facts)
        for place, (name, facts) in enumerate(
            [(texts["library"], {}), ("b", {"warnings": [MARKUP]}), ("c", {"error": texts["error"]})], start=1
        )
    ]
    experiment = store(instance, cases, name=texts["name"], notes=texts["notes"], tags=["<i>tag"])
    page = Page(fetch(instance, experiment, "report.html", "y=time&x=variant").text)
    assert not {tag for tag, _ in page.elements} & {"script", "img", "i"}
    for text in (*texts.values(), "<i>tag"):
        assert text in page.text
    addresses = {one.get("download"): one["href"] for _, one in page.elements if "href" in one}
    assert all(address.startswith("data:") for address in addresses.values())
    for name in ("results.csv", "samples.csv"):
        assert base64.b64decode(addresses[name].partition(",")[2]) == fetch(instance, experiment, name).content


def test_a_report_keeps_advice_out_and_draws_what_failed_or_has_not_run(instance):
    tex = files_of(instance, store(instance, [case(noisy(1e6, sigma=0.5))]))["report.tex"]
    assert "The rounds differ by more than" in tex
    assert "add rounds" not in tex
    failed = store(instance, [case([1], facts={"error": "crashed"})], status="failed")
    assert "crashed" in fetch(instance, failed, "report.html", "y=speedup").text


@pytest.mark.parametrize(
    ("method", "reached", "said", "unsaid"),
    [
        ("runs", 0.004, ["Each of 7 rounds ran every case once", "1% was reached"], "turns of"),
        (
            "passes",
            0.03,
            ["In each of 7 rounds", "took short turns", "1% was not reached"],
            "case once",
        ),
        ("together", None, ["In each of 7 rounds", "CPU times", "was not reached"], "turns of"),
    ],
)
def test_the_methods_say_what_was_really_done(instance, method, reached, said, unsaid):
    spec = {"algorithm": "made-up", "precision": 0.01, "rounds": 200}
    fields = {"interleave": method, "precision_reached": reached, "spec": spec, "rounds": 200}
    text = Page(fetch(instance, store(instance, [case(noisy(1e6, 7))], **fields), "report.html").text).text
    assert [words for words in said if words not in text] == []
    assert unsaid not in text


def test_the_ideal_of_many_workers_does_not_flatten_their_speedups(instance):
    made = store(instance, [case([1e6 * (0.1 + 0.9 / threads)], threads=threads) for threads in (1, 128)], cores=128)
    assert "ymode=log" in files_of(instance, made, "")["parts/run-figure-1.tex"]


def test_the_report_draws_amdahls_fit_where_the_page_does(instance):
    made = store(instance, [case([1e6 * (0.1 + 0.9 / threads)] * 6, threads=threads) for threads in (1, 2, 4, 8)])
    files = files_of(instance, made, "y=speedup&x=workers")
    for part in ("view-chart-1", "run-figure-1"):
        assert "Amdahlfit,threads:10.0" in unspaced(files[f"parts/{part}.tex"])
    assert "Amdahl" not in files_of(instance, made, "y=speedup&x=workers&reference=threads=2")["report.tex"]
