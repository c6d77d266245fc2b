"""What holds on all pages: accessibility, a narrow screen, the keyboard, and honesty about a missing server."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import synthetic, tls_timings
from tests.browser.actions import button, main_chart

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
SERIOUS_FINDINGS = """async (options) => (await axe.run({resultTypes: ["violations"], ...options})).violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""

# Each address, and something that is on the page only once it is complete.
PAGES = {
    "/": "text=cases, about",
    "/experiments": "table",
    "/experiments/{made_up}": ".finding",
    "/experiments/{real}?case=2&in=encrypt": "[role=dialog] .chart-point",
    "/compare?experiment={real}&experiment={made_up}&chart=size": ".chart-point",
    "/trends": "table",
    "/trends/{tracked}": ".chart-point",
    "/papers": "text=cases, about",
    "/papers/anagreh": ".chart-point",
    "/libraries": "section",
    "/libraries?experiment={tls}": ".handshake",
    "/machines": "text=Usable cores",
}


@pytest.fixture(scope="module")
def tls(instance):
    return synthetic.store(instance, tls_timings.cases())


@pytest.mark.parametrize("address", PAGES)
def test_a_page_is_accessible_in_both_themes_and_fits_a_phone(page, address, measured, scaling, tls, tracked):
    page.goto(address.format(real=measured["id"], made_up=scaling["id"], tls=tls["id"], tracked=tracked))
    page.wait_for_selector(PAGES[address])
    page.evaluate(AXE.read_text())
    assert page.evaluate(SERIOUS_FINDINGS, {}) == []

    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 400, "height": 800})
    page.wait_for_selector("html[data-mantine-color-scheme=dark]")
    page.wait_for_function("() => document.documentElement.scrollWidth <= 400")
    # Colours that are still fading from one theme to the other have any contrast.
    page.wait_for_function("() => document.getAnimations().length === 0")
    changed = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
    assert page.evaluate(SERIOUS_FINDINGS, {"runOnly": changed}) == []


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail("the keyboard never reached it")


def test_the_keyboard_reaches_a_point_and_comes_back_to_it(page, scaling):
    page.goto(f"/experiments/{scaling['id']}?tab=charts")
    point = main_chart(page).locator(".chart-point").first
    tab_to(page, point)
    expect(page.locator(".chart-tooltip")).to_contain_text("Speedup: 1.00×")
    page.keyboard.press("Enter")
    expect(button(page.get_by_role("dialog"), "Close")).to_be_focused()
    page.keyboard.press("Escape")
    expect(point).to_be_focused()


def test_it_says_when_the_worker_or_the_server_is_gone_and_recovers(page, scaling):
    page.route("**/ready", lambda route: route.fulfill(json={"machines_online": 0, "broker_online": True}))
    page.goto("/experiments")
    expect(page.get_by_role("alert")).to_contain_text("No worker is up")

    page.route("**/api/**", lambda route: route.abort())
    page.get_by_label("Search").fill(scaling["name"])
    expect(page.get_by_role("alert")).to_contain_text(["Disconnected", "cannot be reached"])

    page.unroute_all()
    expect(page.get_by_role("link", name=scaling["name"])).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_missing_experiment_is_named(page):
    page.goto("/experiments/00000000-0000-0000-0000-000000000000")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("There is no experiment 0000"))
