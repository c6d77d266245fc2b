"""The list of experiments, and carrying them in and out."""

from playwright.sync_api import expect

from tests import synthetic
from tests.browser.actions import button, download, main_chart, open_tab, select, table_rows


def upload(page, name, content):
    dialog = page.get_by_role("dialog")
    dialog.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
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
    expect(upload(page, "aardvark.json", exported)).to_contain_text("1 experiment imported")
    expect(upload(page, "again.json", exported)).to_contain_text("1 experiment already here")
    dialog.get_by_role("link", name="Aardvark").click()
    open_tab(page, "Record")
    expect(page.get_by_text("Dug at night")).to_be_visible()


def test_a_spreadsheet_is_imported_once_its_unit_is_known(page):
    page.goto("/experiments")
    button(page, "Import").click()
    dialog = upload(page, "mine.csv", "Threads;Time\r\n1;10,5\r\n2;5,25\r\n".encode("utf-16"))
    expect(dialog.get_by_role("alert")).to_contain_text("unit")
    select(dialog, "Unit of time").select_option("ms")
    dialog.get_by_role("textbox", name="Name").fill("My own")
    button(dialog, "Import").click()
    dialog.get_by_role("link", name="My own").click()

    expect(main_chart(page)).to_contain_text("Includes unverified timings")
    expect(page.get_by_text("Read with care: unverified, unpaired")).to_be_visible()
    open_tab(page, "Table")
    for text in ("5.25 ms", "2.00×"):
        expect(table_rows(page, "Results").last).to_contain_text(text)
