"""The first screen of an experiment, on made-up timings."""

import pytest
from playwright.sync_api import expect

from tests import synthetic, tls_timings
from tests.browser.actions import chart_csv, main_chart, open_tab, select, table_rows


@pytest.fixture(scope="module")
def eight(instance):
    times = {"openssl": 1350, "aws-lc": 1000} | {f"other-{number}": 2000 * number for number in range(1, 7)}
    cases = [synthetic.case([ns] * 6, implementation=name, phases=["sign"]) for name, ns in times.items()]
    return synthetic.store(instance, cases)


def test_eight_bars_and_their_sentence_fit_a_laptop_and_follow_the_controls(page, eight):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"/experiments/{eight['id']}")
    sentence = page.locator(".finding")
    expect(sentence).to_contain_text("aws-lc signs 1.35 times as fast as openssl")
    expect(main_chart(page)).to_be_in_viewport(ratio=1)
    assert [row["Name"] for row in chart_csv(page, main_chart(page))][:3] == ["1. aws-lc", "2. openssl", "3. other-1"]

    select(page, "Baseline").select_option("implementation=other-1")
    page.get_by_text("Show only").click()
    select(page, "Implementation").select_option("other-2")
    page.reload()
    expect(sentence).to_have_text("other-1 signs 2.00 times as fast as other-2 (2.00 to 2.00).")


@pytest.mark.parametrize(("implementations", "most_workers"), [(2, 2), (8, 128)])
def test_bars_and_speedups_share_a_laptops_first_screen(page, instance, implementations, most_workers):
    cases = [
        synthetic.case(
            synthetic.noisy(1e6 * number * (0.01 + 1 / threads)),
            implementation=f"library-{number}",
            threads=threads,
            sample={"other_load": 1},
            facts={"work": f"constant time; converts each signature from or to DER in {number} steps"},
        )
        for number in range(1, implementations + 1)
        for threads in (2**power for power in range(most_workers.bit_length()))
    ]
    made = synthetic.store(instance, cases, cores=128)
    for width, height in ((1366, 768), (1440, 900)):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(f"/experiments/{made['id']}")
        expect(page.locator(".chart-point")).to_have_count(len(cases))
        for name in ("Speed against", "Speedup"):
            expect(page.get_by_role("figure", name=name)).to_be_in_viewport(ratio=1)


def test_among_many_algorithms_the_speedup_chart_is_about_the_bars(page, instance):
    made = synthetic.store(instance, tls_timings.cases())
    page.goto(f"/experiments/{made['id']}")
    expect(page.get_by_role("figure", name="Speed against openssl: sign, ecdsa")).to_be_visible()
    expect(page.get_by_role("figure", name="Speedup: ECDSA, P-256")).to_be_visible()


def test_an_unknown_baseline_can_be_changed_and_the_table_takes_the_answers(page, eight):
    page.goto(f"/experiments/{eight['id']}?tab=answer&reference=threads=7")
    expect(page.get_by_role("alert")).to_contain_text("unknown threads '7'")
    select(page, "Baseline").select_option("own")
    expect(select(page, "Baseline")).to_have_value("implementation=openssl")
    open_tab(page, "Table")
    expect(table_rows(page, "Results").nth(1)).to_contain_text("1.35×")


def test_compare_asks_for_two_experiments(page, eight):
    page.goto(f"/compare?experiment={eight['id']}")
    expect(page.get_by_text("Choose 2 to 8 experiments")).to_be_visible()
