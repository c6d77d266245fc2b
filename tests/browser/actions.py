"""What several browser tests do."""

import csv
import io


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path().read_bytes()


def download_csv(page, control):
    return list(csv.DictReader(io.StringIO(download(page, control).decode())))


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def select(scope, label):
    return scope.get_by_role("combobox", name=label, exact=True)


def table_rows(page, name):
    return page.get_by_role("table", name=name).locator("tbody tr")


def main_chart(page):
    return page.get_by_role("figure").first


def chart_csv(page, chart):
    return download_csv(page, chart.get_by_role("button", name="CSV of"))
