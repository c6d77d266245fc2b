"""The list of experiments, and carrying them in and out."""

import re

from playwright.sync_api import expect

from tests import synthetic
from tests.backend.test_harnesses import SAVED
from tests.browser.actions import button, chart_csv, download, main_chart, open_tab, select, table_rows


def upload(page, name, content):
    dialog = page.get_by_role("dialog")
    dialog.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    return dialog


def imported(page, name, content):
    dialog = upload(page, name, content)
    button(dialog, "Import").click()
    return dialog


def test_search_rename_tag_export_delete_and_import_again(page, instance, scaling):
    made = synthetic.store(instance, [synthetic.case([1e6])], name="Aardvark")
    page.goto("/experiments")
    page.get_by_label("Search").fill("aardv")
    expect(table_rows(page, "Experiments")).to_have_count(1)

    button(page, "Edit Aardvark").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox", name="Name").fill("Aardvark <b>2</b>")
    dialog.get_by_placeholder("Type one").fill("burrow")
    dialog.get_by_role("textbox", name="Notes").fill("Dug at night")
    button(dialog, "Save").click()
    select(page, "Tag").select_option("burrow")
    page.get_by_label("Select Aardvark <b>2</b>").check()
    exported = download(page, page.get_by_role("link", name="Export", exact=True))

    button(page, "Delete").click()
    button(dialog, "Keep").click()
    assert instance.get(f"/experiments/{made['id']}")["tags"] == ["burrow"]
    button(page, "Delete").click()
    button(dialog, "Delete").click()
    expect(page.get_by_text("No experiment matches")).to_be_visible()

    button(page, "Import").click()
    expect(imported(page, "aardvark.json", exported)).to_contain_text("1 experiment imported")
    expect(imported(page, "again.json", exported)).to_contain_text("1 experiment already here")
    dialog.get_by_role("link", name="Aardvark").click()
    open_tab(page, "Record")
    expect(page.get_by_text("Dug at night")).to_be_visible()


def test_editing_starts_from_what_is_stored_and_saves_only_what_was_changed(page, instance):
    path = f"/experiments/{synthetic.store(instance, [synthetic.case([1e6])], name='Badger')['id']}"
    dialog = page.get_by_role("dialog")
    page.goto("/experiments?q=badger")
    button(page, "Edit Badger").click()
    button(dialog, "Cancel").click()
    instance.api.patch(path, json={"notes": "First"})
    button(page, "Edit Badger").click()
    expect(dialog.get_by_role("textbox", name="Notes")).to_have_value("First")
    instance.api.patch(path, json={"notes": "From another tab", "tags": ["theirs"]})
    dialog.get_by_role("textbox", name="Name").fill("Badger 2")
    button(dialog, "Save").click()
    expect(table_rows(page, "Experiments")).to_contain_text("Badger 2")
    assert [instance.get(path)[field] for field in ("notes", "tags")] == ["From another tab", ["theirs"]]


def test_filters_show_what_is_applied_and_deleting_passes_over_one_that_is_gone(page, instance):
    stopped = {"status": "cancelled", "rounds": 10, "rounds_done": 2}
    made = [synthetic.store(instance, [synthetic.case([1, 1])], name=f"Civet {n}", **stopped) for n in (1, 2)]
    page.goto("/experiments?q=civet&tag=retired&tag=other&status=")
    expect(select(page, "Tag")).to_have_value("retired")
    page.get_by_role("navigation").get_by_role("link", name="Experiments").click()
    expect(page.get_by_label("Search")).to_have_value("")
    page.get_by_label("Search").fill("civet")
    expect(table_rows(page, "Experiments")).to_contain_text(["1 case · 2 rounds"] * 2)
    expect(table_rows(page, "Experiments")).to_have_count(2)
    for one in made:
        page.get_by_label(f"Select {one['name']}").check()
    instance.api.delete(f"/experiments/{made[0]['id']}")
    button(page, "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_text("No experiment matches")).to_be_visible()


def test_a_harnesss_output_is_imported_with_its_commit(page, instance):
    page.goto("/experiments")
    button(page, "Import").click()
    dialog = upload(page, "nap.json", SAVED["google-1.9.json"].replace("v1.9.5", "").encode())
    button(dialog, "1.9 or later").click()
    expect(table_rows(dialog, "Cases").filter(has_text="4 threads")).to_contain_text(re.compile(r"[34]\.\d\d×"))
    dialog.get_by_text("Add to a trend").click()
    for label, text in {"Program": "napper", "Commit": "0123abc", "Branch": " main "}.items():
        dialog.get_by_role("textbox", name=label).fill(text)
    button(dialog, "Import").click()
    expect(dialog).to_contain_text("1 experiment imported")
    assert instance.get("/trends/napper")["branch"] == "main"


def test_a_spreadsheet_is_imported_once_its_columns_have_their_roles(page):
    page.goto("/experiments")
    button(page, "Import").click()
    dialog = upload(page, "mine.csv", "P;Time;Heat\r\n1;10,5;40,5\r\n2;5,25;-3,5\r\n".encode("utf-16"))
    expect(dialog.get_by_role("alert")).to_contain_text(["may count the workers", "has no unit"])
    expect(button(dialog, "Import")).to_be_disabled()
    button(dialog, "ms").click()
    expect(select(dialog, "Unit of Time")).to_have_value("ms")
    select(dialog, "Role of P").select_option("Processes")
    expect(table_rows(dialog, "Cases").last).to_contain_text(re.compile("2 processes.*5.25 ms.*2.00×"))
    expect(main_chart(dialog)).to_contain_text("Baseline: serial")
    dialog.get_by_role("textbox", name="Name").fill("My own")
    button(dialog, "Import").click()
    dialog.get_by_role("link", name="My own").click()

    expect(main_chart(page)).to_contain_text("Includes unverified timings")
    expect(page.get_by_text("Read with care: unverified, unpaired")).to_be_visible()
    open_tab(page, "Table")
    for text in ("5.25 ms", "2.00×"):
        expect(table_rows(page, "Results").last).to_contain_text(text)
    expect(table_rows(page, "Other metrics").last).to_contain_text("-3.50")
    open_tab(page, "Charts")
    select(page, "Measure").select_option("Heat")
    assert "40.5" in str(chart_csv(page, main_chart(page)))
    open_tab(page, "Record")
    expect(page.get_by_text("Processes: P. Time: Time, in ms. Measurement: Heat.")).to_be_visible()
