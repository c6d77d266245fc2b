"""Figures, tables and reports, as the page hands them over."""

import csv
import io
import itertools
import re
import zipfile
from collections import defaultdict

from playwright.sync_api import expect

from tests import synthetic
from tests.browser.actions import button, chart_csv, download, main_chart, open_tab, select, table_rows
from tests.typesetting import MARKUP


def test_the_chart_on_the_screen_becomes_a_pdf_and_pgfplots(page, scaling):
    page.goto(f"/experiments/{scaling['id']}?y=time&logy=0&only.message_length=1000&only.implementation=theirs")
    chart = main_chart(page)
    drawn = [float(row["Time (ns)"]) / 1e6 for row in chart_csv(page, chart)]
    assert download(page, chart.get_by_role("button", name="PDF of")).startswith(b"%PDF")
    chart.get_by_role("button", name="pgfplots of").click()
    source = download(page, button(page, "Download .tex")).decode()
    assert "ylabel={Time (ms)}" in source
    assert re.findall(r",(\S+)\) -=", source) == [f"{value:.6g}" for value in drawn]

    page.goto(f"/experiments/{scaling['id']}?chart=size&only.implementation=ours")
    main_chart(page).get_by_role("button", name="Table of").click()
    expect(table_rows(page, "Preview").first).to_contain_text("10001.00")


def test_the_report_joins_the_points_that_the_page_joins(page, instance):
    axes = itertools.product(("ours", "theirs"), (("P-256", 256), ("P-384", 384)), (1, 2), (1, 2))
    cases = [
        synthetic.case(
            [1e6 * number] * 5 + [1.01e6 * number],
            implementation=name,
            curve=curve,
            key_bits=bits,
            processes=p,
            threads=t,
        )
        for number, (name, (curve, bits), p, t) in enumerate(axes, start=1)
    ]
    path = f"/experiments/{synthetic.store(instance, cases)['id']}"
    unfiltered = "&".join(f"only.{axis}=*" for axis in ("implementation", "curve", "processes", "threads"))
    for layout in ("x=workers&facet=curve", "x=workers&colour=threads&facet=none", "x=key_bits&facet=threads"):
        query = f"{layout}&y=time&logy=0&{unfiltered}"
        page.goto(f"{path}?{query}")
        on_page = defaultdict(list)
        for point in chart_csv(page, main_chart(page)):
            on_page[point.get("Panel"), point["Series"]].append(float(point["Time (ns)"]) / 1e6)
        with zipfile.ZipFile(io.BytesIO(instance.api.get(f"{path}/report.zip?{query}").content)) as files:
            source = "".join(files.read(name).decode() for name in files.namelist() if "view-chart" in name)
        in_report = [[*map(float, re.findall(r",(\S+)\) -=", line))] for line in source.split(r"\addplot")]
        assert sorted(filter(None, in_report)) == sorted(on_page.values()), layout


def test_the_results_pivot_into_markdown(page, scaling):
    page.goto(f"/experiments/{scaling['id']}")
    open_tab(page, "Table")
    select(page, "Baseline").select_option("own")
    page.get_by_role("button", name="Pivot").click()
    select(page, "Measure").select_option("speedup")
    select(page, "Across").select_option("threads")
    page.get_by_label("Intervals").uncheck()
    page.get_by_text("Markdown", exact=True).click()
    expect(table_rows(page, "Preview")).to_have_count(4)
    expect(page.get_by_role("region", name="Markdown source")).to_contain_text(
        re.compile(r"\| 1000 +\| ours +\| +1\.00 \| +1\.8\d \|")
    )


def test_the_html_report_follows_the_view_and_opens_alone(page, browser, instance, tmp_path):
    cases = [
        synthetic.case(synthetic.noisy(ns * bits), implementation=name, key_bits=bits)
        for name, ns in ((MARKUP, 1000), ("theirs", 2000))
        for bits in (1024, 2048)
    ]
    experiment = synthetic.store(instance, cases, name=MARKUP)
    page.goto(f"/experiments/{experiment['id']}?reference=implementation=theirs&y=time&only.key_bits=2048")
    button(page, "Report").click()
    file = tmp_path / "report.html"
    file.write_bytes(download(page, page.get_by_role("link", name="HTML report")))

    requests, complaints = [], []
    with browser.new_context(offline=True) as offline:
        report = offline.new_page()
        report.on("request", lambda request: requests.append(request.url))
        report.on("console", lambda line: complaints.append(line.text))
        report.goto(file.as_uri())
        expect(report.get_by_role("heading", level=1)).to_have_text(MARKUP)
        expect(report.locator(".sentence")).to_contain_text("times as fast as theirs")
        expect(report.locator("#view-chart-1")).to_contain_text("Median time: made-up, 2048 bits")
        expect(report.locator("main")).not_to_contain_text("1024")
        results = download(report, report.get_by_role("link", name="results.csv"))
    assert len(list(csv.DictReader(io.StringIO(results.decode())))) == 4
    assert (requests, complaints) == ([file.as_uri()], [])
