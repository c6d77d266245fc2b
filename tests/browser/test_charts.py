"""How a chart answers to the pointer and the keyboard, and what its pictures hold."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests import synthetic
from tests.browser.actions import button, chart_csv, download

NAMES = ("first", "second", "third")


@pytest.fixture(scope="module")
def alike(instance):
    """Three implementations with the same times on 1 to 12 threads, so that their points crowd."""
    cases = [
        synthetic.case([1e6 / threads] * 6, implementation=name, threads=threads)
        for name in NAMES
        for threads in range(1, 13)
    ]
    return synthetic.store(instance, cases, cores=16)


def speedups(page, experiment, query):
    page.goto(f"/experiments/{experiment['id']}?y=speedup&reference=own&x=workers&{query}")
    chart = page.get_by_role("figure", name="Speedup").first
    chart.get_by_text(re.compile("^Speedup:")).scroll_into_view_if_needed()
    return chart


def test_a_marker_answers_for_its_own_point_among_close_neighbours(page, alike):
    chart = speedups(page, alike, "facet=none")
    chart.get_by_role("group", name="Speedup").scroll_into_view_if_needed()
    markers = chart.locator(".chart .recharts-symbols")
    expect(markers).to_have_count(36)
    for place, name in enumerate(NAMES):
        box = markers.nth(12 * place + 5).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        tooltip = chart.locator(".chart-tooltip")
        expect(tooltip).to_have_text(re.compile(rf"^{name}\s+Workers.*: 6\s"))
        expect(tooltip).to_be_visible()
    page.mouse.click(x - 7, y)
    expect(page.get_by_role("dialog")).to_contain_text("second")


def test_the_keyboard_zooms_and_the_csv_follows(page, alike):
    chart = speedups(page, alike, "facet=none")
    chart.get_by_role("group", name="Zoom").scroll_into_view_if_needed()
    for last in (11, 10):
        chart.get_by_role("slider").last.press("ArrowLeft")
        expect(chart.locator(".chart-point")).to_have_count(3 * last)
    drawn = [row for row in chart_csv(page, chart) if row["Series"] == "first"]
    assert [int(row["Workers (processes × threads)"]) for row in drawn] == list(range(1, 11))


def test_a_panel_off_the_screen_is_not_drawn_and_yet_is_in_the_picture(page, alike):
    page.set_viewport_size({"width": 400, "height": 500})
    chart = speedups(page, alike, "facet=implementation")
    chart.get_by_role("group", name="first").scroll_into_view_if_needed()
    expect(chart.get_by_role("group", name="first").locator(".chart-point")).to_have_count(12)
    expect(chart.get_by_role("group", name="third")).to_be_empty()

    root = ElementTree.fromstring(download(page, chart.get_by_role("button", name="SVG of")))
    assert len(root.findall(".//*[@class='recharts-layer recharts-scatter-symbol']//*[@d]")) == 36
    words = list(root.itertext())
    assert words.count("Workers (processes × threads)") == 3
    assert "Ideal, up to 12 workers" in words


def test_a_drawn_panel_outlasts_a_moment_without_width(page, alike):
    chart = speedups(page, alike, "facet=none")
    expect(chart.locator(".chart-point")).to_have_count(36)
    chart.evaluate("""async (chart) => {
        chart.style.display = "none";
        for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
    }""")
    assert page.locator("figure:not(:visible) .chart-point").count() == 36


def test_a_heat_map_is_turned_to_fit_a_phone(page, alike):
    page.set_viewport_size({"width": 360, "height": 900})
    page.goto(f"/experiments/{alike['id']}?chart=grid&only.implementation=first")
    chart = page.get_by_role("figure", name="Speedup")
    chart.get_by_role("group").last.scroll_into_view_if_needed()
    cells = chart.locator(".chart-point")
    expect(cells).to_have_count(12)
    assert max(box["x"] + box["width"] for cell in cells.all() if (box := cell.bounding_box())) <= 360
    cells.last.click()
    expect(page.get_by_role("dialog")).to_contain_text("12 threads")


def test_back_closes_a_case_and_closing_leaves_no_step_behind(page, alike):
    page.goto("/machines")
    point = speedups(page, alike, "facet=none").locator(".chart-point").first
    address, case = page.url, page.get_by_role("dialog")
    for close in (page.go_back, button(case, "Close").click):
        point.click()
        expect(case).to_be_visible()
        close()
        expect(case).to_be_hidden()
        assert page.url == address
    page.go_back()
    expect(page).to_have_url("/machines")
