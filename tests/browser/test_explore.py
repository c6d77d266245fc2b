"""Views, downloads and comparisons, on made-up timings whose answers are known."""

import re
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests import synthetic
from tests.browser.actions import button, chart_csv, download, main_chart, open_tab, select, table_rows


def test_a_fit_a_slowdown_and_another_baseline(page, scaling):
    page.goto(f"/experiments/{scaling['id']}?only.message_length=1000")
    chart = main_chart(page)
    expect(chart.get_by_text("Amdahl fit")).to_have_count(1)
    expect(chart.get_by_text("Amdahl fit")).to_contain_text("ours")
    heights = {
        name: chart.get_by_role("button", name=name).bounding_box()["y"]
        for name in (f"{who}, Workers (processes × threads): {count}" for who in ("ours", "theirs") for count in (1, 8))
    }
    ours_1, ours_8, theirs_1, theirs_8 = heights.values()
    assert ours_8 < ours_1 == pytest.approx(theirs_1, abs=2)
    assert theirs_1 < theirs_8

    select(page, "Baseline").select_option("theirs")
    expect(chart).to_contain_text("Baseline: theirs")
    first = chart_csv(page, chart)[0]
    assert (first["Series"], float(first["Speedup"])) == ("ours", pytest.approx(2, rel=0.03))
    expect(page.locator(".finding").first).to_contain_text("length 1000, 1 thread: ours runs 2.0")
    open_tab(page, "Table")
    expect(table_rows(page, "Results").filter(has_text="slower")).to_have_count(6)


def test_the_address_restores_the_view(page, scaling):
    page.goto(f"/experiments/{scaling['id']}")
    open_tab(page, "Charts")
    choices = {"Measure": "throughput", "X axis": "message_length", "Colour": "threads", "Panels": "implementation"}
    for label, value in choices.items():
        select(page, label).select_option(value)
    page.get_by_label("Log y").check()
    before = chart_csv(page, main_chart(page))
    page.reload()

    for label, value in choices.items():
        expect(select(page, label)).to_have_value(value)
    expect(page.get_by_label("Log y")).to_be_checked()
    assert chart_csv(page, main_chart(page)) == before
    assert len(before) == 16
    assert {row["Panel"] for row in before} == {"ours", "theirs"}

    select(page, "Chart").select_option("size")
    expect(main_chart(page).locator(".chart-point")).to_have_count(16)


def test_pictures_stand_alone_and_are_light_even_from_a_dark_page(page, scaling):
    page.emulate_media(color_scheme="dark")
    page.goto(f"/experiments/{scaling['id']}?tab=charts")
    chart = main_chart(page)
    svg = download(page, chart.get_by_role("button", name="SVG of"))
    root = ElementTree.fromstring(svg)
    words = " ".join(root.itertext())
    for expected in ("Speedup: made-up", "length 4,000, theirs", "Ideal", "Baseline: own serial run", "Workers"):
        assert expected in words
    assert root[0].get("fill") == "#ffffff"
    assert b"light-dark" not in svg
    assert b"var(" not in svg

    png = download(page, chart.get_by_role("button", name="PNG of"))
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">I", png[16:20])[0] == 3 * int(root.get("width"))


def test_warnings_failures_and_a_peers_work_are_in_plain_sight(page, instance):
    launch = {"command": ["native"], "environment": {}, "input": "", "binding": "none", "stderr": "<b>out of memory"}
    peer = {"library": "libpeer 1.2", "work": "x only", "warnings": ["Insecure: one mask for all"]}
    cases = [
        synthetic.case(synthetic.noisy(1e6, sigma=0.5), facts=peer),
        synthetic.case([], threads=2, facts={"error": "killed by SIGSEGV", "launch": launch}),
    ]
    page.goto(f"/experiments/{synthetic.store(instance, cases, status='failed')['id']}")
    expect(page.get_by_role("alert").filter(has_text="Insecure")).to_be_visible()
    expect(main_chart(page)).to_contain_text("Insecure")
    open_tab(page, "Table")
    expect(table_rows(page, "Results").first).to_contain_text("libpeer 1.2 · x only")
    page.get_by_text("Read with care: noisy").click()
    expect(page.get_by_text("The rounds differ by more than")).to_be_visible()
    button(page, "Show its log").click()
    expect(page.get_by_role("region", name="Log")).to_have_text("<b>out of memory")


def test_algorithms_with_different_phases_open_side_by_side(page, instance):
    sample = {"operations": 1000, "latency_p50_ns": 2e4, "latency_batch": 8, "security_bits": 192}
    cases = [
        synthetic.case([1e6], algorithm="ed25519", phases=["sign"], sample=sample),
        synthetic.case([2e6], algorithm="ml-kem", parameter_set=768, phases=["encapsulate"], sample=sample),
    ]
    page.goto(f"/experiments/{synthetic.store(instance, cases)['id']}")
    chart = page.get_by_role("figure", name="Operations a second")
    expect(chart.get_by_text("ML-KEM-768")).to_be_visible()
    points = [list(row.values()) for row in chart_csv(page, chart)]
    assert [(panel, name, float(rate)) for panel, _, name, rate, *_ in points] == [
        ("sign", "Ed25519", pytest.approx(1e6)),
        ("encapsulate", "ML-KEM-768", pytest.approx(5e5)),
    ]
    open_tab(page, "Table")
    expect(table_rows(page, "Other metrics").first).to_contain_text("20.0 µsbatch of 8")
    expect(table_rows(page, "Security and sizes").last).to_have_text("ML-KEM-768192 bits")


def test_compare_two_builds_and_follow_a_case_through_them(page, instance):
    for name, ns, build, day in (("=old", 1e6, "old-build", 1), ("=new", 1.5e6, "new-build", 2)):
        cases = [synthetic.case(synthetic.noisy(ns / count), algorithm="compared", threads=count) for count in (1, 2)]
        synthetic.store(instance, cases, name=name, build=build, created_at=f"2021-01-0{day}T00:00:00Z")
    page.goto("/experiments?algorithm=compared")
    page.get_by_label("Select =old").check()
    page.get_by_label("Select =new").check()
    button(page, "Compare").click()

    expect(table_rows(page, "Differences").filter(has_text="Build")).to_contain_text("new-build")
    expect(table_rows(page, "Ratios").filter(has_text="slower")).to_have_count(2)
    expect(page.get_by_text("These timings were not interleaved")).to_be_visible()
    expect(select(page, "Measure")).to_have_value("time")
    assert {row["Series"] for row in chart_csv(page, main_chart(page))} >= {"A: =old", "B: =new"}

    main_chart(page).get_by_role("button", name="B: =new, Workers (processes × threads): 2").press("Enter")
    history = page.get_by_role("figure", name="History")
    expect(history.get_by_role("listitem")).to_have_count(2)
    assert [row["Notes"] for row in chart_csv(page, history)] == ["'=old; 10 rounds", "'=new; 10 rounds"]


def test_a_comparison_names_no_winner_of_a_tie(page, instance):
    first, second = (synthetic.store(instance, [synthetic.case(synthetic.noisy(ns))])["id"] for ns in (1e6, 0.999e6))
    page.goto(f"/compare?experiment={first}&experiment={second}")
    verdict = table_rows(page, "Ratios").get_by_role("cell").nth(1)
    expect(verdict).to_have_text(re.compile(r"^not told apart0\.\d+× to 1\.\d+× as long$"))


def test_a_comparison_words_a_win_from_the_winners_side_where_a_phone_shows_it(page, instance):
    slow, fast = (synthetic.store(instance, [synthetic.case([ns] * 6)])["id"] for ns in (263e6, 1e6))
    page.set_viewport_size({"width": 360, "height": 2000})
    page.goto(f"/compare?experiment={slow}&experiment={fast}")
    verdict = table_rows(page, "Ratios").get_by_role("cell").nth(1)
    expect(verdict).to_contain_text("faster 263× as fast")
    expect(verdict).to_be_in_viewport(ratio=1)
