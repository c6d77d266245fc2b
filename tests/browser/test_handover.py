"""Figures, tables and reports, as the page hands them over."""

import csv
import io
import re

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


def test_the_results_pivot_into_markdown(page, scaling):
    page.goto(f"/experiments/{scaling['id']}")
    open_tab(page, "Table")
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
