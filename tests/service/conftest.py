import os
import shutil

import pytest

from tests.service.described import Described
from tests.service.running import serving

CHROMIUM_NAMES = ("chromium", "chromium-browser")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    # Each new profile would start processes for these, at twice the cost of the page itself.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
]
PATIENCE = 30_000  # milliseconds


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("service") / "log", "--workers", 2) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if program is None:
        required = os.environ.get("FLIPWISE_REQUIRE_BROWSER") == "1"
        (pytest.fail if required else pytest.skip)("the page's tests need `chromium` on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def profiles():
    """A page for each set of options. A new profile costs half as much as a test, so they stay."""
    return {}


@pytest.fixture
def visit(browser, service, profiles):
    """Open the page with nothing stored. A script error or a refused request fails the test."""
    faults, used = [], []

    def on_error(fault):
        faults.append(str(fault.error))

    def on_log(log):
        faults.extend([log.text] * ("Security Policy" in log.text))

    def open_page(address="", before=None, clock=False, **options):
        options = {"viewport": {"width": 960, "height": 720}, "reduced_motion": "reduce"} | options
        name = repr((clock, options))
        if name not in profiles:
            profiles[name] = browser.new_context(base_url=service.url, **options).new_page()
        page = profiles[name]
        used.append(page)
        page.context.set_default_timeout(PATIENCE)
        page.context.on("weberror", on_error)
        page.context.on("console", on_log)
        if clock:
            page.clock.install()
        if before:
            before(page)
        page.goto("/" + address)
        return page

    yield open_page
    for page in used:
        for other in page.context.pages[1:]:
            other.close()
        page.goto("/healthz")
        page.evaluate("localStorage.clear()")
        page.context.unroute_all()
        page.context.remove_listener("weberror", on_error)
        page.context.remove_listener("console", on_log)
    assert not faults


@pytest.fixture(scope="session")
def described(service):
    """The service, with each reply checked against its schema."""
    return Described(service)
