"""The Papers and Libraries pages."""

import re

import pytest
from playwright.sync_api import expect

from tests import synthetic, tls_timings
from tests.browser.actions import button, chart_csv, main_chart, select, table_rows

# This keeps the worker busy, so that a rerun waits.
BUSY = {"algorithm": "ec-multiply", "key_bits": 64, "message_length": 4, "rounds": 1000}


def test_a_rerun_of_a_paper_leaves_whole_results_until_it_has_its_own(page, instance):
    cases = [synthetic.case([1e6] * 6)]
    whole = synthetic.store(instance, cases, preset="anagreh", name="Whole", created_at="2021-01-01T00:00:00Z")
    earlier = instance.get("/experiments", preset="anagreh")["items"]
    busy = instance.submit(BUSY)
    page.goto("/papers")
    expect(page.get_by_text(re.compile(r"\d cases, about"))).to_have_count(10)
    page.locator("a[href='/papers/anagreh']").locator("..").get_by_text("Run the short form").dblclick()
    expect(page.get_by_text("in line")).to_be_visible()
    expect(page.get_by_role("link", name="Whole")).to_be_visible()
    button(page, "Cancel").click()
    expect(button(page, "Cancel")).to_have_count(0)
    expect(page.get_by_role("link", name="Whole")).to_be_visible()
    instance.api.post(f"/experiments/{busy['id']}/cancel")
    runs = instance.get("/experiments", preset="anagreh")["items"]
    assert [one["status"] for one in runs if one not in earlier] == ["cancelled"]
    instance.api.delete(f"/experiments/{whole['id']}")


def test_ours_beside_the_published_by_either_timer(page, instance):
    [preset] = [one for one in instance.get("/presets") if one["name"] == "suwanda-munir"]
    axes = preset["paper"]["case"] | {"key_bits": 64, "message_length": 1024, "phases": ["encrypt"]}
    cases = [
        synthetic.case([1.7e6] * 6, **axes),
        synthetic.case([1e6] * 6, processes=2, sample={"slowest_thread_ns": 1e5, "other_load": 1}, **axes),
    ]
    made = synthetic.store(instance, cases, preset=preset["name"], cores=2)
    page.goto(f"/papers/suwanda-munir?experiment={made['id']}")

    expect(page.get_by_text(preset["paper"]["citation"])).to_be_visible()
    row = table_rows(page, "Published and measured").filter(has_text="1.6752")
    expect(row).to_contain_text(re.compile("1.70×.*consistent.*other-load"))
    expect(main_chart(page)).to_contain_text("Flags: other-load")
    expect(page.get_by_label("Flags", exact=True)).to_contain_text("Other programs")
    page.get_by_role("switch", name="Use the paper's timer").check()
    expect(row).to_contain_text(re.compile("17.0×.*consistent"))
    assert {"1.6752", "17"} <= {point["Speedup"] for point in chart_csv(page, main_chart(page))}

    misprint = next(one for one in instance.get("/presets/suwanda-munir/reproduction")["figures"] if one["misprinted"])
    page.goto(f"/papers/suwanda-munir?table={misprint['table']}&metric={misprint['metric']}")
    row = table_rows(page, "Published and measured").filter(has_text=misprint["note"]).first
    expect(row).to_contain_text(re.compile(re.escape(misprint["printed"]) + ".*misprinted"))
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.get_by_role("columnheader", name="Ours; verdict")).to_be_visible()
    table = page.get_by_role("region", name="Published and measured")
    assert table.evaluate("table => table.scrollWidth <= table.clientWidth")


def test_a_published_time_is_written_as_ours_are(page):
    page.goto("/papers/al-khatib-saif?table=4&metric=time")
    row = table_rows(page, "Published and measured").filter(has_text="printed as 18.733 ms")
    expect(row.locator(".estimate").first).to_have_text("18.7 ms")


def test_libraries_are_ranked_with_their_versions_and_work(page, instance):
    axes = {"algorithm": "ec-multiply", "curve": "P-256", "key_bits": 256, "phases": ["multiply"]}
    peer = {"library": "OpenSSL 9.9", "work": "constant time"}
    cases = [
        synthetic.case([2e6] * 6, implementation="tuned", **axes),
        synthetic.case([1e6] * 6, implementation="openssl", facts=peer, **axes),
    ]
    synthetic.store(instance, cases, preset="libraries")
    page.goto("/libraries")
    places = main_chart(page).get_by_role("listitem")
    expect(places).to_have_text(
        [re.compile("1. openssl.*OpenSSL 9.9 · constant time"), re.compile("2. tuned.*takes 2.00× as long.*0.500×")]
    )
    page.get_by_text("Missing:").click()
    expect(page.locator("dl > div").filter(has_text="portable")).to_contain_text("not in this experiment")
    select(page, "Baseline").select_option("tuned")
    expect(places.first).to_contain_text("2.00×")


def test_the_tls_preset_from_the_first_page_leaves_whole_results_until_it_has_its_own(page, instance):
    whole = synthetic.store(instance, tls_timings.cases(), preset="tls", name="Whole")
    busy = instance.submit(BUSY)
    page.goto("/")
    button(page, "Run the TLS preset").dblclick()
    expect(button(page, "Cancel")).to_be_visible()
    expect(page.get_by_text("ECDSA P-256 in other, 100,000 a second on one")).to_be_visible()
    button(page, "Cancel").click()
    expect(button(page, "Cancel")).to_have_count(0)
    instance.api.post(f"/experiments/{busy['id']}/cancel")
    assert [one["status"] for one in instance.get("/experiments", preset="tls")["items"]] == ["cancelled", "finished"]

    page.locator("summary").filter(has_text="ECDSA P-256").click()
    expect(table_rows(page, "ECDSA P-256: Signing")).to_have_text(
        [
            re.compile("^other"),
            re.compile("^openssl"),
            re.compile("^tuned.*benchmark code.*2.00× as fast.*batch of 256"),
        ]
    )
    hybrid = page.get_by_role("list", name="Handshakes").get_by_role("listitem").filter(has_text="hybrid")
    expect(hybrid).to_contain_text(re.compile("Server 130 µs.*Client 190 µs.*2,465 B"))
    drawn = chart_csv(page, page.get_by_role("figure", name="Handshakes"))
    assert [(row["Panel"], row["Sent by both"], float(row["Time (ns)"])) for row in drawn if "+" in row["Series"]] == [
        ("Server", "2,465 B", pytest.approx(130e3)),
        ("Client", "2,465 B", pytest.approx(190e3)),
    ]
    page.get_by_text("192 bits", exact=True).click()
    expect(page.get_by_role("note")).to_contain_text(re.compile("too little at 192 bits.*lacks ECDSA.*full form"))
    expect(hybrid).to_have_count(0)
    instance.api.delete(f"/experiments/{whole['id']}")
