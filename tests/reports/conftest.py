import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", *OFFLINE])


@pytest.fixture
def visit(browser):
    """Open a file. The test fails on any console message, dialog or request for something else."""
    trouble = []

    def visit(path, **options):
        page = browser.new_page(offline=True, **options)
        for event in ("console", "pageerror"):
            page.on(event, lambda message: trouble.append(str(message)))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: is_page(request) or trouble.append(request.url))
        page.goto(path.as_uri())
        return page

    def is_page(request):
        return request.is_navigation_request() and request.url.startswith(("file:", "blob:"))

    yield visit
    for context in browser.contexts:
        context.close()
    assert trouble == []
