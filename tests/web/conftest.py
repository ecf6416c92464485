import contextlib
import re
import subprocess
import sys

import httpx
import pytest
from browser import chromium, watched_page
from playwright.sync_api import expect

import kikiwake as kw
from web.samples import CLIENTS, SONGS, STATIONS, TRANSFERS

expect.set_options(timeout=30_000)

FORGET_ALL = """async () => {
  localStorage.clear();
  sessionStorage.clear();
  await new Promise((done) => (indexedDB.deleteDatabase("kikiwake").onsuccess = done));
  await navigator.clipboard?.writeText("");
}"""


@contextlib.contextmanager
def serving(*arguments, folder=None):
    command = [sys.executable, "-m", "kikiwake", "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def bare_url(isolated_cache):
    """A server that was given no list of the user's."""
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def url(tmp_path_factory, isolated_cache):
    """The real command, serving a few small lists."""
    folder = tmp_path_factory.mktemp("serve")
    arguments = []
    for name, table in {"stations.csv": STATIONS, "songs.csv": SONGS}.items():
        (folder / name).write_text(table, encoding="utf-8")
        arguments += ["--words", name]
    arguments += ["--words", TRANSFERS, "--words", CLIENTS]
    with serving(*arguments, folder=folder) as address:
        yield address


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def tabs():
    """A tab and its faults, for each kind of visitor. Opening one takes longer than most tests."""
    return {}


@pytest.fixture
def open_page(browser, tabs, url):
    """Calls with the same options get the same tab. It is wiped after each test."""
    used = set()

    def open_page(address, **options):
        if (kind := repr(options)) not in tabs:
            usual = {"locale": "en-US", "permissions": ["clipboard-write"]}
            context, faults = browser.new_context(**usual | options), []
            tabs[kind] = watched_page(context, url, faults), faults
        used.add(kind)
        page, _ = tabs[kind]
        page.goto(address)
        return page

    yield open_page
    for kind in used:
        page, faults = tabs.pop(kind)  # A tab that fails here is not used again.
        assert not faults
        page.unroute_all()
        page.evaluate(FORGET_ALL)
        tabs[kind] = page, faults


@pytest.fixture
def api(url):
    with httpx.Client(base_url=f"{url}api/", trust_env=False, timeout=120) as client:
        yield client


@pytest.fixture
def songs(tmp_path):
    (tmp_path / "songs.csv").write_text(SONGS, encoding="utf-8")
    return kw.Index.from_file(tmp_path / "songs.csv")
