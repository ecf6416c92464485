"""What the tests of every mode do with a page."""

from playwright.sync_api import expect

SMALLEST_READABLE_PIXELS = 12


def assert_fits(page):
    """Nothing scrolls sideways, and no text on show is too small to read."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    sizes = """[...document.querySelectorAll("body *")]
      .filter((node) => node.checkVisibility() && node.textContent.trim())
      .map((node) => parseFloat(getComputedStyle(node).fontSize))"""
    assert min(page.evaluate(sizes)) >= SMALLEST_READABLE_PIXELS


def pasted_text(page):
    """What the clipboard holds, as a user would find by pasting it."""
    field = page.evaluate_handle("document.body.appendChild(document.createElement('textarea'))")
    field.as_element().press("Control+V")
    return field.evaluate("(field) => (field.remove(), field.value)")


def saved_file(page, button="Save"):
    with page.expect_download() as saving:
        page.get_by_role("button", name=button, exact=True).click()
    return saving.value.suggested_filename, saving.value.path().read_bytes()


def drop_file(page, name, data, onto="body"):
    drop = """(zone, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.locator(onto).evaluate(drop, [name, list(data)])


def let_time_pass(page):
    """Playwright's own clock would stay in the tab, which later tests use too."""
    page.evaluate(
        "((now) => (performance.now = () => now() + 5000))(performance.now.bind(performance))"
    )


def paste_list(page, table):
    page.click("#open-lists")
    page.fill("#list-source", table)
    page.click("#list-use")
    expect(page.get_by_role("dialog")).to_be_hidden()
