"""The Words mode, in a real browser."""

import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from web.pages import assert_fits, let_time_pass, pasted_text
from web.samples import LONG_VALUE, MARKUP, PHONE


def test_it_answers_as_you_type_and_markup_stays_text(url, open_page):
    page = open_page(url)
    page.locator("#q").press_sequentially("足音")
    expect(page.locator("#hits button")).to_have_text([MARKUP, "足本", "橋本", "郡山"])
    expect(page.get_by_role("status")).to_have_text("Read as アシオト. 4 hits.")
    steps = page.locator("#hits li").nth(1).locator(".step")
    expect(steps).to_have_class(["step same", "step same", "step near", "step same"])
    page.get_by_label("prefecture").first.select_option("福島県")
    expect(page.locator("#hits button")).to_have_text(["足本", "郡山"])
    page.select_option("#words-profile", "spelling")
    expect(page).to_have_url(re.compile("profile=spelling"))
    page.reload()
    expect(page.locator("#hits button")).to_have_text(["足本", "郡山"])
    page.fill("#q", "😀")
    expect(page.get_by_role("status")).to_contain_text("no Japanese reading")


def test_an_ime_is_followed_and_not_disturbed(url, open_page):
    page = open_page(url)
    expect(page.locator("#examples a").first).to_be_visible()
    ime = page.context.new_cdp_session(page)
    ime.send(
        "Input.imeSetComposition", {"text": "こおりｙ", "selectionStart": 4, "selectionEnd": 4}
    )
    expect(page.get_by_role("status")).to_contain_text("Read as コオリ.")
    ime.send("Input.insertText", {"text": "郡山"})
    expect(page.get_by_role("status")).to_contain_text("Read as コオリヤマ")
    expect(page.locator("#q")).to_have_value("郡山")


def test_rhyme_and_partial_match_and_familiarity_reach_the_search(url, open_page, api):
    page = open_page(f"{url}?q=最高&list=songs.csv")
    page.select_option("#words-profile", "rhyme")
    expect(page.locator("#words-match")).to_have_value("rhyme")
    best = api.get("search", params={"q": "最高", "list": "songs.csv", "profile": "rhyme"})
    length = best.json()["hits"][0]["rhyme_morae"]
    expect(page.locator("#hits .number").first).to_contain_text(f"{length} mora")
    page.select_option("#words-familiarity", "1")
    asked = {"q": "最高", "list": "songs.csv", "profile": "rhyme", "familiarity": 1}
    for match in ("end", "start"):
        page.select_option("#words-match", match)
        hits = api.get("search", params=asked | {"match": match}).json()["hits"]
        expect(page.locator("#hits button")).to_have_text([hit["word"] for hit in hits])


def test_back_goes_to_the_search_before(url, open_page):
    page = open_page(url)
    status = page.get_by_role("status")
    for query, reading in [("足音", "アシオト"), ("郡山", "コオリヤマ")]:
        page.fill("#q", query)
        expect(status).to_contain_text(reading)
    page.go_back()
    expect(status).to_contain_text("アシオト")
    expect(page.locator("#q")).to_have_value("足音")
    page.go_forward()
    expect(status).to_contain_text("コオリヤマ")


def test_back_never_stops_on_a_half_typed_query(url, open_page):
    page = open_page(url)
    status, ime = page.get_by_role("status"), page.context.new_cdp_session(page)
    for text, reading in [("あし", "アシ."), ("おと", "アシオト")]:
        page.keyboard.insert_text(text)
        expect(status).to_contain_text(reading)
        let_time_pass(page)
    for shown in ("アシオ.", "アシ.", "ア.", "Type a word"):
        page.keyboard.press("Backspace")
        expect(status).to_contain_text(shown)
    ime.send("Input.imeSetComposition", {"text": "こお", "selectionStart": 2, "selectionEnd": 2})
    expect(status).to_contain_text("コオ.")
    ime.send("Input.insertText", {"text": "郡山"})
    expect(status).to_contain_text("コオリヤマ")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("市")
    expect(status).to_contain_text("ヤマシ")
    for query in ("郡山", "あしおと"):
        page.go_back()
        expect(page.locator("#q")).to_have_value(query)


def test_the_address_names_the_defaults_and_rhyme_leaves_nothing_on(url, open_page):
    page = open_page(f"{url}?q=足音&utm_source=mail&mode=words")
    expect(page).to_have_url(re.compile(r"\?q=[^&]+&list=stations.csv&profile=parody$"))
    page.select_option("#words-list", "songs.csv")
    page.fill("#q", "最高")
    page.select_option("#words-profile", "rhyme")
    expect(page.locator("#legend")).to_contain_text("how many morae rhyme")
    expect(page.locator("#legend")).not_to_contain_text("distance")
    page.select_option("#words-match", "end")
    page.select_option("#words-profile", "spelling")
    expect(page.locator("#words-match")).to_have_value("whole")
    assert "match" not in page.url


def test_the_focus_stays_among_the_hits_and_a_search_that_is_left_is_aborted(url, open_page):
    page, held = open_page(f"{url}?q=足音"), []
    expect(page.locator("#hits li")).to_have_count(4)
    page.route("**/api/search?*", lambda route: held.append(route))
    with page.expect_request("**/api/search?*"):
        page.fill("#q", "郡山")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    held.pop().continue_()
    expect(page.locator("#hits button").first).to_have_text("郡山")
    expect(page.locator("#hits button:focus")).to_have_text("足本")
    with page.expect_request("**/api/search?*"):
        page.fill("#q", "橋本")
    with page.expect_event("requestfailed"):
        page.click("#to-text")


def test_an_address_that_this_server_cannot_answer_is_kept_and_explained(url, open_page):
    for setting, cause in {
        "list=gone.csv": "Unknown word list 'gone.csv'",
        "list=own:mine.csv": "mine.csv is not in this browser",
        "profile=gone": "Unknown profile 'gone'",
        "where=city=Kobe": "no column 'city'",
        "where=prefecture=Kobe": "No entry has",
    }.items():
        page = open_page(address := f"{url}?q=足音&{setting}")
        expect(page.get_by_role("status")).to_contain_text(cause)
        expect(page.locator("#hits li")).to_have_count(0)
        assert unquote(page.url) == address


def test_an_address_outlives_a_failure_to_load_the_menus(url, open_page):
    page = open_page(url)
    page.route("**/api/options", lambda route: route.abort())
    page.goto(address := f"{url}?q=さくら&list=songs.csv&where=genre=Jazz")
    expect(page.locator("#alert")).to_contain_text("could not be loaded")
    expect(page.locator("#hits button")).to_have_text(["桜"])
    assert unquote(page.url) == address
    page.unroute("**/api/options")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#alert")).to_be_hidden()


def test_an_address_is_applied_as_the_api_applies_it(url, open_page, api):
    for settings, count, menu, shown in [
        ("k=5", 5, "k", "5"),
        ("where=genre=Jazz&where=genre=2s", 2, "where-0", "Jazz / 2s"),
        ("where=GENRE=pOP", 3, "where-0", "Pop"),
        ("match=END", 8, "match", "Its end"),
    ]:
        page = open_page(f"{url}?q=最高&list=songs.csv&{settings}")
        hits = api.get(f"search?q=最高&list=songs.csv&{settings}").json()["hits"]
        assert len(hits) == count
        expect(page.locator("#hits button")).to_have_text([hit["word"] for hit in hits])
        expect(page.locator(f"#words-{menu} option:checked")).to_have_text(shown)


def test_a_refusal_is_explained_in_japanese(url, open_page):
    page = open_page(url, locale="ja-JP")
    status = page.get_by_role("status")
    for query, cause in {"ありがとう😊": "「😊」は", "한국어": "한", "！？": "記号だけ"}.items():
        page.fill("#q", query)
        expect(status).to_contain_text(cause)
        expect(status).not_to_contain_text(re.compile("[a-z]"))


def test_a_long_line_is_kept_whole_and_offered_to_lyrics(url, open_page):
    page, line = open_page(url), "あしおと" * 18 + "ね"
    page.fill("#q", line)
    expect(page.get_by_role("status")).to_contain_text("73 characters, and the limit here is 64")
    page.get_by_role("button", name="Open it in Lyrics").click()
    expect(page.locator("#lyrics-source")).to_have_value(line)
    expect(page.locator("#song")).to_contain_text("足本")


@pytest.mark.parametrize("has_clipboard_api", [True, False])
def test_a_tapped_word_is_copied_with_a_sign_beside_it(url, open_page, has_clipboard_api):
    page = open_page(f"{url}?q=最高&list=songs.csv", **PHONE)
    if not has_clipboard_api:
        page.evaluate("delete Navigator.prototype.clipboard")
    last = page.locator("#hits button").nth(7)
    last.tap()
    expect(page.locator("#hits li").last.get_by_role("alert")).to_have_text("✓ Copied")
    expect(page.locator(".sign")).to_be_in_viewport()
    assert pasted_text(page) == last.inner_text()


def test_on_a_phone_all_fits_and_a_filter_offers_each_value_once(url, open_page):
    page = open_page(f"{url}?q=橋本と橋本と橋本と橋本&list=songs.csv", **PHONE)
    choices = page.locator("#words-where-0 option")
    expect(choices).to_have_text(["Any", "(blank)", "2s", "10s", "Jazz", "Pop", LONG_VALUE])
    for label, words in {"(blank)": ["大成功"], LONG_VALUE: ["枕"]}.items():
        page.select_option("#words-where-0", label=label)
        expect(page.locator("#hits button")).to_have_text(words)
    assert_fits(page)
    expect(page.locator("#legend")).to_be_in_viewport()
    expect(page.locator("#legend")).to_contain_text(re.compile(r"∅ is .*\s+The distance is"))


def test_a_busy_server_is_asked_again(url, open_page):
    page = open_page(url)
    page.route("**/api/search?*", lambda route: route.fulfill(status=503, body="Unavailable"))
    page.fill("#q", "足音")
    expect(page.get_by_role("status")).to_have_text("The server is busy. Trying again…")
    page.unroute("**/api/search?*")
    expect(page.get_by_role("status")).to_contain_text("4 hits")


def test_the_language_is_the_readers_own_and_stays_out_of_the_address(url, open_page):
    page = open_page(f"{url}?q=足音&lang=en", locale="ja-JP")
    expect(page.get_by_role("status")).to_contain_text("読み: ")
    page.get_by_role("button", name="English").click()
    page.fill("#q", "郡山")
    expect(page.get_by_role("status")).to_contain_text("Read as コオリヤマ")
    assert "lang" not in page.url
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Read as")


def test_both_languages_have_every_text(url, open_page):
    keys = """async (file) => {
      const isGroup = (value) => value.constructor === Object;
      const keys = (texts) => Object.entries(texts).flatMap(([key, value]) =>
        isGroup(value) ? keys(value).map((inner) => `${key}.${inner}`) : key);
      return keys((await import(file)).default);
    }"""
    page = open_page(url)
    english, japanese = (set(page.evaluate(keys, f"./{name}.js")) for name in ("en", "ja"))
    assert english < japanese
    # The server's own messages are English already.
    assert all(key.startswith("problems.") for key in japanese - english)


def test_the_keyboard_moves_through_the_hits_and_copies(url, open_page):
    page = open_page(f"{url}?q=足音")
    expect(page.locator("#hits li")).to_have_count(4)
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sign")).to_have_text("✓ Copied")
    page.keyboard.press("/")
    expect(page.locator("#q")).to_be_focused()
    assert pasted_text(page) == "足本"
