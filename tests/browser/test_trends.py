from playwright.sync_api import expect

from tests import synthetic
from tests.browser.actions import button


def test_a_change_point_names_its_commit_and_can_be_dismissed(page, tracked):
    page.goto("/trends")
    page.get_by_role("link", name=tracked).click()
    changes = page.get_by_role("table", name="Change points", exact=True)
    expect(changes.locator("tbody tr")).to_have_count(2)
    expect(changes.locator("tbody tr").first).to_contain_text(f"{synthetic.hash_of(8):.8} Change 8")
    button(page, "Dismiss").first.click()
    expect(page.get_by_text("1 dismissed")).to_be_visible()
    expect(changes.locator("tbody tr")).to_have_count(1)

    page.get_by_label("Measure").select_option("speedup")
    expect(page.get_by_text("None is found in speedup")).to_be_visible()
    page.get_by_role("figure", name="Speedup: 2 threads").locator(".chart-point").last.click()
    page.get_by_role("link", name="Its trend across commits and versions").click()
    expect(page.get_by_role("table", name="Commits").locator("tbody tr")).to_have_count(13)


def test_the_list_shows_and_finds_a_commit_and_a_verdict(page, instance):
    times = {"base": 1000, "head": 1500}
    cases = [synthetic.case(synthetic.noisy(ns, rounds=12), side=side) for side, ns in times.items()]
    labels = {"commit": synthetic.hash_of(77), "commit_subject": "Copy <i>twice</i>", "branch": "copying"}
    synthetic.store(instance, cases, gate={"base": "main", "head": "copying"}, **labels)
    page.goto(f"/experiments?verdict=regression&q=copying+{synthetic.hash_of(77):.7}")
    row = page.get_by_role("table", name="Experiments").locator("tbody tr")
    expect(row).to_contain_text("Copy <i>twice</i>")
    row.get_by_role("link", name="regression").click()
    expect(page.get_by_text("beyond the margin of 5%")).to_be_visible()
