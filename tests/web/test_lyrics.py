"""The Lyrics mode, in a real browser, and its route."""

import pytest
from playwright.sync_api import expect

import kikiwake as kw
from kikiwake._sound.shapes import as_json
from kikiwake._web.replies import Song
from web.pages import assert_fits, drop_file, pasted_text, saved_file
from web.samples import MARKUP, PHONE

LYRICS = "【サビ】\nさくら\nまくら"


def open_song(url, open_page, screen):
    page = open_page(f"{url}?mode=lyrics", **screen)
    page.select_option("#lyrics-list", "songs.csv")
    page.fill("#lyrics-source", LYRICS)
    expect(words(page)).to_have_text(["桜", "枕"])
    return page


def words(page):
    return page.locator("#song .part b")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_a_song_is_finished_by_swapping_locking_and_banning(url, open_page, screen):
    page = open_song(url, open_page, screen)
    words(page).first.click()
    assert_fits(page)
    page.locator(".offers b", has_text="再考").click()
    expect(page.locator(".part.locked b")).to_have_text(["再考"])
    words(page).last.click()
    press(page, "Ban")
    # No word comes twice, so the second line could not have had this one before the swap.
    expect(words(page)).to_have_text(["再考", "桜"])
    press(page, "Lock")
    expect(page.locator(".part.locked")).to_have_count(2)
    press(page, "Unlock")
    expect(page.locator(".part.locked")).to_have_count(1)
    press(page, "Undo")
    page.get_by_label("With the original").check()

    page.reload()
    expect(page.locator("#lyrics-source")).to_have_value(LYRICS)
    expect(page.locator(".part.locked b")).to_have_text(["再考", "桜"])
    press(page, "Allow 枕 again")
    for _ in range(4):
        press(page, "Undo")
    expect(words(page)).to_have_text(["桜", "枕"])
    press(page, "Redo")
    expect(words(page)).to_have_text(["再考", "枕"])

    press(page, "Copy")
    expect(page.locator(".sign")).to_be_in_viewport()
    assert pasted_text(page) == "【サビ】\nさくら\n再考\nまくら\n枕\n"
    page.get_by_label("With the original").uncheck()
    assert saved_file(page) == ("parody.txt", "【サビ】\n再考\n枕\n".encode())


def test_the_songs_own_words_are_avoided_at_first_in_a_built_in_list(url, open_page, api):
    page = open_page(url)
    # A real built-in list takes long to build, so a small one is passed off as one.
    offer = api.get("options").json() | {"builtin": ["songs.csv"]}
    page.route("**/api/options", lambda route: route.fulfill(json=offer))
    page.goto(f"{url}?mode=lyrics")
    expect(page.locator("#lyrics-exclude_same")).not_to_be_checked()
    page.select_option("#lyrics-list", "songs.csv")
    page.fill("#lyrics-source", "さくら")
    expect(words(page)).to_have_text(["枕"])
    page.get_by_label("Avoid the song's own words").uncheck()
    expect(words(page)).to_have_text(["桜"])


def test_a_writers_own_word_stays_text_and_keeps_its_place(url, open_page):
    page = open_song(url, open_page, PHONE)
    words(page).last.click()
    page.fill("#own-word", "😀")
    press(page, "Use")
    expect(page.locator(".chooser .bad")).to_contain_text("no Japanese reading")
    page.fill("#own-word", MARKUP)
    page.get_by_label("Reading (optional)").fill("まぐろ")
    press(page, "Use")
    expect(words(page)).to_have_text(["桜", MARKUP])
    page.fill("#lyrics-source", f"たいよう\n\n{LYRICS}")
    expect(words(page)).to_have_text(["太陽", "桜", MARKUP])
    drop_file(page, "more.txt", "かいほう\r\n".encode("cp932"), onto="#lyrics-source")
    expect(words(page)).to_have_text(["太陽", "桜", MARKUP, "解放"])
    assert_fits(page)


def test_the_route_gives_what_the_library_does(api, songs):
    options = {"ban": ["最高"], "alternatives": 2, "versions": 2, "word_cost": 1}
    lock = {"word": "鮪", "text": "まくら", "reading": "まぐろ"}
    lyrics = "さいこうの さくら\n\nまくら😀"
    asked = {"lyrics": lyrics, "list": "songs.csv", "lock": [lock]} | options
    found = api.post("parody", json=asked).json()
    song = songs.parody(lyrics, lock=[kw.Lock(**lock)], **options)
    assert found == as_json(song) | {"warnings": [], "lapsed": []}
    assert found["lines"][2]["parody"] == "鮪 [😀]"
    Song.model_validate(found)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"lyrics": "ア\n" * 2501}, "too_long"),
        ({"lyrics": "[00:01.00]ア\n" * 2501}, "too_long"),
        ({"lyrics": "[00:01.00]" * 10_001}, "too_long"),
        ({"lyrics": "ア" * 1000}, "line_too_long"),
        ({"lyrics": "ア", "baan": []}, "bad_parameter"),
        ({"lyrics": "ア", "list": "../stations.csv"}, "unknown_list"),
    ],
)
def test_the_route_refuses_with_a_code(api, body, code):
    response = api.post("parody", json=body)
    assert (response.status_code, response.json()["code"]) == (422, code)
