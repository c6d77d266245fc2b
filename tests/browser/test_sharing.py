import json
import re

import pytest
from playwright.sync_api import expect

from pkbench import db
from pkbench.access import tokens
from pkbench.access.models import Role
from tests.browser.actions import button

TINY = {"algorithm": "rsa", "key_bits": 128, "message_length": 5, "threads": 2, "rounds": 1, "keygen": False}


@pytest.fixture
def visitor(browser, shared):
    with browser.new_context(base_url=shared.address) as context:
        yield context.new_page()


def test_a_visitor_signs_in_on_the_page_they_asked_for_and_runs_on_all_machines(visitor, shared):
    earlier = shared.measure(TINY)
    visitor.goto(f"/?from={earlier['id']}")
    visitor.get_by_label("Token").fill("pkb_wrong")
    button(visitor, "Sign in").click()
    expect(visitor.get_by_role("alert")).to_contain_text("unknown or has been revoked")
    visitor.get_by_label("Token").fill(shared.tokens["submit"])
    button(visitor, "Sign in").click()

    visitor.get_by_label("Machine").select_option("all")
    expect(visitor.get_by_text("The same on second")).to_be_visible()
    assert visitor.evaluate("document.cookie + JSON.stringify([localStorage, sessionStorage])").count("pkb_") == 0
    button(visitor, "Run").click()
    visitor.get_by_role("link", name="Compare them").click()
    expect(visitor.get_by_role("button", name=re.compile("^B: rsa.* on second")).first).to_be_visible()
    expect(visitor.get_by_role("table", name="Ratios")).to_be_visible()

    visitor.route("**/session", lambda route: route.abort(), times=1)
    button(visitor, "Sign out").click()
    expect(visitor.get_by_role("dialog")).to_contain_text("You are still signed in")
    button(visitor, "Try again").click()
    expect(visitor.get_by_label("Token")).to_be_visible()


def test_a_link_signs_a_reader_in_who_sees_the_line_and_is_offered_no_changes(visitor, shared):
    blocker, behind = (shared.submit(TINY | {"rounds": 1000, "machine": "first"}) for _ in range(2))
    visitor.goto(f"/sign-in#{shared.tokens['read']}")
    expect(visitor).to_have_url(re.compile(r"/experiments$"))
    expect(visitor.get_by_role("table")).to_contain_text("by admin")
    expect(visitor.get_by_role("button", name=re.compile("Import|Edit"))).to_have_count(0)

    visitor.get_by_role("link", name="Machines").click()
    visitor.get_by_role("link", name="1 waiting").click()
    visitor.get_by_role("link", name=behind["name"]).click()
    expect(visitor.get_by_text("Next in line: first is running another experiment")).to_contain_text("Expected wait")
    visitor.get_by_role("tab", name="Record").click()
    expect(visitor.get_by_role("heading", name="Record")).to_be_visible()
    expect(visitor.get_by_role("button", name=re.compile("Cancel|Delete"))).to_have_count(0)
    for experiment in (behind, blocker):
        shared.api.delete(f"/experiments/{experiment['id']}")

    visitor.get_by_role("link", name="Papers").click()
    expect(button(visitor, "Run the short form").first).to_be_disabled()
    expect(visitor.get_by_text("Running needs a token with the role submit").first).to_be_visible()


def test_the_form_shows_the_limit_and_asks_before_a_very_long_run(visitor, shared):
    def type_spec(cases):
        sizes = {"key_bits": 128, "message_length": list(range(101, 101 + cases))}
        visitor.get_by_label("Spec as YAML").fill(json.dumps({"algorithm": "rsa", "rounds": 1000, **sizes}))

    visitor.goto(f"/#{shared.tokens['submit']}")
    expect(visitor.get_by_text("Your time limit is 4 h")).to_be_visible()
    type_spec(200)
    expect(visitor.get_by_role("alert")).to_contain_text("over your time limit of 4 h; reduce rounds to")
    expect(button(visitor, "Run")).to_be_disabled()

    before = shared.get("/experiments", limit=1)["items"]
    type_spec(30)
    button(visitor, "Run").click()
    expect(visitor.get_by_role("dialog")).to_contain_text("runs nothing else meanwhile")
    button(visitor, "Go back").click()
    assert [one["id"] for one in shared.get("/experiments", limit=1)["items"]] == [one["id"] for one in before]
    button(visitor, "Run").click()
    button(visitor, "Run anyway").click()
    button(visitor, "Cancel").click()
    expect(visitor.get_by_text(re.compile("^30 cases ·"))).to_be_visible()


def test_a_revoked_link_and_a_token_revoked_on_an_open_page_say_so(visitor, shared):
    engine = db.connect(shared.database_url)
    with db.sessions_of(engine)() as session:
        visitor.goto(f"/#{tokens.create(session, 'leaving', Role.SUBMIT)}")
        expect(visitor.get_by_text("4 cases, about")).to_be_visible()
        visitor.goto("/#pkb_revoked")
        expect(visitor.get_by_role("alert")).to_contain_text("has been revoked. You go on as leaving")
        button(visitor, "Close").click()
        visitor.wait_for_load_state("networkidle")
        expect(button(visitor, "Run")).to_be_enabled()
        tokens.revoke(session, "leaving")
    engine.dispose()
    button(visitor, "Run").click()
    expect(visitor.get_by_role("alert")).to_contain_text("Your token has been revoked")
    expect(visitor.get_by_label("Token", exact=True)).to_be_visible()
