import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import synthetic

# Generous, since other checks may be compiling on the same cores.
PATIENCE_MS = 30_000


@pytest.fixture(scope="package")
def browser():
    """The one in PKBENCH_CHROMIUM or on PATH, or else Playwright's own."""
    path = os.environ.get("PKBENCH_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as launched:
        yield launched


@pytest.fixture(scope="package")
def context(browser, instance):
    """Shared, so that the scripts are fetched and compiled once."""
    with browser.new_context(base_url=instance.address, viewport={"width": 1280, "height": 900}) as shared:
        shared.set_default_timeout(PATIENCE_MS)
        yield shared


@pytest.fixture
def page(context, instance):
    """Fails any test in which the page throws, breaks its security policy, or asks another host for anything."""
    errors, requests = [], []
    with context.new_page() as opened:
        opened.on("pageerror", lambda error: errors.append(error.message))
        opened.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        opened.on("request", lambda request: requests.append(request.url))
        yield opened
    assert errors == []
    assert [url for url in requests if not url.removeprefix("blob:").startswith(f"{instance.address}/")] == []


@pytest.fixture(scope="package")
def scaling(instance):
    """Eight cores: "ours" obeys Amdahl's law with a tenth serial, and "theirs" takes twice as long and gets slower."""
    times = {"ours": lambda threads: 1e6 * (0.1 + 0.9 / threads), "theirs": lambda threads: 2e6 * threads**0.5}
    cases = [
        synthetic.case(
            synthetic.noisy(time(threads) * length / 1000), implementation=name, threads=threads, message_length=length
        )
        for name, time in times.items()
        for length in (1000, 4000)
        for threads in (1, 2, 4, 8)
    ]
    return synthetic.store(instance, cases, name="Scaling in the browser")


@pytest.fixture(scope="package")
def tracked(instance):
    """The name of a program with twelve commits, of which the eighth is a fifth slower."""
    made = (synthetic.tracked("sorter", n, 1200 if n >= 8 else 1000, threads=(1, 2)) for n in range(1, 13))
    instance.api.post("/import", json=synthetic.export_file(*made)).raise_for_status()
    return "sorter"
