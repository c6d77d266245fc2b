from playwright.sync_api import expect

from tests import synthetic


def test_a_gate_shows_its_worst_check_first_and_links_to_its_job(page, instance):
    times = {"base": (1000, 500), "head": (1000, 900)}
    cases = [
        synthetic.case(synthetic.noisy(ns, rounds=12, sigma=0.002), threads=threads, side=side)
        for side, by_threads in times.items()
        for threads, ns in enumerate(by_threads, start=1)
    ]
    gate = synthetic.store(instance, cases, gate={"base": "main", "head": "lock"}, ci_url="http://ci.example/7")
    page.goto(f"/experiments/{gate['id']}")
    page.get_by_role("link", name="The gate's verdict").click()
    expect(page.get_by_text("beyond the margin of 5%")).to_be_visible()
    verdicts = page.get_by_role("table", name="Checks").locator("tbody td:first-child")
    expect(verdicts).to_have_text(["regression", "regression", "pass"], ignore_case=True)
    expect(page.get_by_role("link", name="http://ci.example/7")).to_have_attribute("href", "http://ci.example/7")
