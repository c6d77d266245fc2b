"""From the form to a chart, on real runs."""

import json
import re
import subprocess

from playwright.sync_api import expect

from tests.browser.actions import button, chart_csv, download_csv, main_chart, open_tab, select, table_rows

TINY = "algorithm: ec-multiply\nkey_bits: 64\nmessage_length: 4\n"


def field(page, label):
    return page.get_by_label(label, exact=True).and_(page.locator("input"))


def choose_algorithm(page, title):
    page.get_by_role("radiogroup").get_by_text(title, exact=True).click()


def test_from_the_form_to_a_chart_and_its_csv(page, instance):
    page.goto("/")
    expect(page.get_by_text("4 cases, about")).to_be_visible()
    field(page, "Curve").fill("toy-64")
    page.get_by_role("option", name="toy-64").click()
    expect(page.get_by_text("8 cases, about")).to_be_visible()
    page.get_by_label("Spec as YAML").fill(TINY + "threads: 2\nrounds: 6")
    field(page, "Name").fill("=1+1 <script>alert(1)</script>")
    expect(page.get_by_text("Includes 1 serial baseline")).to_be_visible()
    button(page, "Run").dblclick()

    expect(page.get_by_role("heading", level=1)).to_have_text("=1+1 <script>alert(1)</script>")
    expect(page.locator(".finding")).to_contain_text(re.compile("^With 2 threads it"))
    expect(main_chart(page)).to_contain_text("Medians of 6 rounds, with 95% intervals")
    drawn = next(row for row in chart_csv(page, main_chart(page)) if row["Notes"].startswith("1 process, 2 threads"))
    open_tab(page, "Table")
    expect(page.locator("[data-timing]")).to_have_count(2)
    expect(table_rows(page, "Results").filter(has_text="checked")).to_have_count(2)

    serial, parallel = download_csv(page, page.get_by_role("link", name="Results CSV"))
    assert (serial["experiment"], parallel["verified"]) == ("'=1+1 <script>alert(1)</script>", "true")
    for ours, theirs in (("Speedup", "speedup"), ("95% low", "speedup_low"), ("95% high", "speedup_high")):
        assert f"{float(drawn[ours]):.15g}" == parallel[theirs]
    assert len(download_csv(page, page.get_by_role("link", name="Samples CSV"))) == 12
    assert len(instance.get("/experiments", q="alert(1)", algorithm="ec-multiply")["items"]) == 1


def test_the_form_explains_what_it_cannot_run(page):
    page.goto("/")
    field(page, "Threads").fill("0")
    field(page, "Threads").press("Enter")
    expect(field(page, "Threads")).to_have_accessible_description(re.compile("Must be a whole number from 1 to"))

    page.get_by_label("Spec as YAML").fill("algorithm: rsa\nkey_bits: [128, 1024]\noptions: {encoding: block}")
    expect(page.get_by_text("1 combination left out")).to_be_visible()
    expect(page.get_by_role("radio", name="RSA", exact=True)).to_be_checked()

    page.get_by_label("Spec as YAML").fill("algorithm: [rsa")
    expect(page.get_by_text(re.compile(r"line \d: not valid YAML"))).to_be_visible()
    expect(button(page, "Run")).to_be_disabled()
    expect(field(page, "Threads")).to_be_disabled()
    button(page, "Go back to the last YAML that could").click()
    expect(page.get_by_label("Spec as YAML")).to_have_value(re.compile(r"key_bits: \[128, 1024\]"))


def test_the_form_keeps_what_was_typed(page):
    page.goto("/")
    yaml = page.get_by_label("Spec as YAML")
    yaml.fill("Algorithm: RSA\nkey-bits: 1024\nThreads: 0\nrounds: many\nseed: x\nname: Mine")
    for label in ("Threads", "Rounds", "Seed"):
        expect(field(page, label)).to_have_accessible_description(re.compile("Must be a whole number"))
    field(page, "Seed").fill("7")
    expect(field(page, "Seed")).not_to_have_accessible_description(re.compile("Must be"))
    expect(field(page, "Seed")).to_be_visible()
    field(page, "Precision").press_sequentially("0.5%")
    select(page, "Interleave").select_option("runs")
    expect(yaml).to_have_value(re.compile('precision: "0.5%".*interleave: runs', re.DOTALL))
    length = page.get_by_role("combobox", name="Message length")
    length.press_sequentially("1,024 ")
    expect(yaml).to_have_value(re.compile("key_bits: 1024\n.*message_length: 1024\n", re.DOTALL))
    length.press_sequentially("2 048 ")
    expect(length).to_have_accessible_description(re.compile("write 2048"))

    choose_algorithm(page, "EC ElGamal")
    page.get_by_role("navigation").get_by_role("link", name="Machines").click()
    page.go_back()
    page.reload()
    expect(yaml).to_have_value(re.compile("^name: Mine\nalgorithm: ec-elgamal\n.*seed: 7", re.DOTALL))
    button(page, "Undo all changes").click()
    expect(page.get_by_text("4 cases, about")).to_be_visible()


def test_a_level_and_all_implementations_follow_from_one_algorithm_to_the_next(page):
    page.goto("/")
    choose_algorithm(page, "ML-KEM")
    expect(field(page, "Parameter set")).to_be_visible()
    expect(field(page, "Operations")).to_be_visible()
    expect(field(page, "Key use")).to_be_hidden()
    field(page, "Security level").click()
    page.get_by_role("option", name="192 bits").click()
    page.keyboard.press("Escape")
    field(page, "Implementation").click()
    expect(page.get_by_role("option", name="libsecp256k1")).to_have_count(0)
    page.get_by_role("option", name=re.compile("^all")).click()
    choose_algorithm(page, "ECDSA")
    expect(field(page, "Curve")).to_have_attribute("placeholder", "By the security level")
    expect(page.get_by_label("Spec as YAML")).to_have_value(
        re.compile("security_bits: 192.*implementation: all", re.DOTALL)
    )


def test_a_new_algorithm_needs_no_change_here(page, instance):
    catalogue = instance.get("/catalogue")
    new = catalogue["algorithms"][0]
    new["axes"].append({"name": "flavour", "title": "Flavour", "default": "plain", "choices": [{"value": "salted"}]})
    page.route("**/catalogue", lambda route: route.fulfill(json=catalogue))
    page.goto("/")
    page.get_by_text("Methods and options").click()
    expect(field(page, "Flavour")).to_have_attribute("placeholder", "Default: plain")


def test_instructions_can_be_counted_for_a_registered_program_alone(page, instance):
    catalogue = instance.get("/catalogue")
    catalogue["algorithms"].append(catalogue["algorithms"][0] | {"name": "mine", "title": "Mine", "registered": True})
    page.route("**/catalogue", lambda route: route.fulfill(json=catalogue))
    page.goto("/")
    choose_algorithm(page, "Mine")
    field(page, "Count instructions").check()
    expect(page.get_by_label("Spec as YAML")).to_have_value(re.compile("count_instructions: true"))
    choose_algorithm(page, "RSA")
    expect(field(page, "Count instructions")).to_have_count(0)
    expect(page.get_by_label("Spec as YAML")).not_to_have_value(re.compile("count_instructions"))


def test_the_commands_that_the_form_shows_submit_its_spec(page, instance):
    name = 'it\'s "$HOME" `id`; \\ !'
    page.goto("/")
    for tab, label, more in (
        ("curl", "curl command", ""),
        ("Command", "pkbench command", ""),
        ("Command", "pkbench command", "sweeps: [{threads: 1}]"),
    ):
        page.get_by_role("tab", name="YAML").click()
        page.get_by_label("Spec as YAML").fill(f"{TINY}rounds: 1\nname: {json.dumps(name)}\n{more}")
        page.get_by_role("tab", name=tab).click()
        before = instance.get("/experiments", limit=1)["items"]
        script = 'pkbench() { python -P -m pkbench "$@"; }\n' + page.get_by_role("region", name=label).inner_text()
        subprocess.run(["bash", "-c", script], env=instance.environment | {"no_proxy": "*"}, check=True)
        [newest] = instance.get("/experiments", limit=1)["items"]
        assert newest["id"] not in [one["id"] for one in before]
        assert (newest["name"], newest["rounds"], newest["algorithms"]) == (name, 1, ["ec-multiply"])


def test_cancel_and_then_edit_or_run_again(page, instance):
    sweeps = [{"algorithm": "ec-multiply", "key_bits": 64}, {"algorithm": "rsa", "key_bits": 128}]
    long = instance.submit({"name": "Long", "sweeps": sweeps, "message_length": 4, "rounds": 1000})
    page.goto(f"/experiments/{long['id']}")
    expect(page.get_by_text(re.compile(r"Round \d+ of 1000 · [1-9]"))).to_be_visible()
    instance.api.patch(f"/experiments/{long['id']}", json={"tags": ["later"], "notes": "Added later"})
    button(page, "Cancel").click()
    expect(page.get_by_text(re.compile(r"2 cases · \d{1,3} rounds? ·"))).to_be_visible()
    button(page, "Run again").dblclick()
    expect(page).not_to_have_url(re.compile(long["id"]))
    button(page, "Cancel").click()
    page.get_by_role("link", name="Edit and run again").click()
    expect(page.get_by_label("Spec as YAML")).to_have_value(re.compile(r"name: Long\n.*- {algorithm: rsa", re.DOTALL))
    expect(page.get_by_label("Spec as YAML")).to_have_value(re.compile(r"tags: \[later\]\nnotes: Added later"))
    assert [one["status"] for one in instance.get("/experiments", tag="later")["items"]] == ["cancelled"] * 2


def test_a_page_that_follows_an_experiment_keeps_none_of_the_browsers_six_connections(page, instance):
    spec = {"algorithm": "ec-multiply", "key_bits": 64, "message_length": 4, "rounds": 1000}
    busy, waiting = instance.submit(spec), instance.submit(spec)
    page.goto(f"/experiments/{waiting['id']}?tab=record")
    expect(page.get_by_text("in line")).to_be_visible()
    take = "url => new Promise((opened) => { new EventSource(url).onmessage = () => opened() })"
    for _ in range(5):
        page.evaluate(take, f"/api/v1/experiments/{waiting['id']}/events")
    button(page, "Cancel").click()
    expect(page.locator("[data-status=cancelled]")).to_be_visible()
    page.get_by_role("link", name="Edit and run again").click()
    expect(field(page, "Name"), "a name made from the spec would go stale").to_have_value("")
    page.get_by_role("navigation").get_by_role("link", name="Experiments").click()
    expect(page.get_by_text("Leaves out 1 running or waiting")).to_be_visible()
    page.goto(f"/experiments/{busy['id']}?tab=record")
    expect(button(page, "Cancel")).to_be_visible()
    instance.api.delete(f"/experiments/{busy['id']}")
    expect(page.get_by_text("There is no experiment")).to_be_visible()


def test_a_point_opens_its_samples_command_and_check(page, measured):
    page.goto(f"/experiments/{measured['id']}")
    page.get_by_text("Decrypt", exact=True).click()
    open_tab(page, "Charts")
    select(page, "Measure").select_option("Time")
    main_chart(page).get_by_role("button", name="threads): 2").click()
    page.reload()

    details = page.get_by_role("dialog")
    expect(details.get_by_role("figure").first).to_contain_text("Samples in run order: decrypt")
    expect(table_rows(details, "Samples")).to_have_count(6)
    expect(details).to_contain_text("gmpy2")
    expect(details.get_by_role("region", name="Exact command")).to_contain_text('"threads": 2')
