"""Fixtures that open our pages in a real browser."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Each new window would load the address bar's pop-ups, which takes longer than our pages do.
UNUSED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
# Chromium heeds only one list of features, so ours repeats those that Playwright turns off.
AS_PLAYWRIGHT = (
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "ThirdPartyStoragePartitioning"
)
LEAN = [
    f"--disable-features={UNUSED},{AS_PLAYWRIGHT}",
    # With no graphics card, plain drawing is much cheaper than imitating one.
    "--disable-gpu",
    "--disable-software-rasterizer",
]


@contextmanager
def chromium():
    names = filter(
        None, [os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    )
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        if os.environ.get("CHROMIUM"):
            pytest.fail("CHROMIUM names a browser that is not installed.")
        pytest.skip("Install Chromium, or name it in CHROMIUM, to test the pages.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET + LEAN)


def watched_page(context, home, faults):
    """A page must raise no error, and ask for nothing beyond its own server or file."""
    page = context.new_page()
    page.set_default_timeout(30_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line))
    page.on("request", lambda r: r.url.startswith((home, "data:")) or faults.append(r.url))
    return page


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    contexts, faults = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"locale": "en-US"} | options))
        page = watched_page(contexts[-1], url.rpartition("/")[0], faults)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
