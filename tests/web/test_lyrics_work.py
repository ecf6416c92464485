"""The Lyrics mode loses no work: edits, cuts, readings, timed files and failures."""

import re

import pytest
from playwright.sync_api import expect

from web.pages import assert_fits, drop_file, pasted_text, saved_file
from web.samples import PHONE
from web.test_lyrics import LYRICS, open_song, press, words

LINE = "さくら たいよう かいほう"
LOCKED = ["桜", "太陽", "解放"]
TIMED = {
    "lrc": "[ti:歌]\n[00:12.30]さくら\n[00:15.00]\n",
    "srt": "1\n00:00:12,300 --> 00:00:15,000\n<i>さくら</i>\n",
    "vtt": "WEBVTT\n\n00:12.300 --> 00:15.000\nさくら\n",
    "ass": "[Script Info]\n[Events]\nDialogue: 0,0:00:12.30,0:00:15.00,A,,0,0,0,,{\\k9}さくら\n",
}


@pytest.fixture
def page(url, open_page):
    return open_song(url, open_page, {})


def locked(page):
    return page.locator(".part.locked b")


def write(page, lyrics):
    with page.expect_response(lambda it: lyrics == (it.request.post_data_json or {}).get("lyrics")):
        page.fill("#lyrics-source", lyrics)
    expect(page.locator("#song")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".status.bad")).to_have_count(0)


def lock_first(page, count):
    for at in range(count):
        words(page).nth(at).click()
        press(page, "Lock")
        expect(page.locator("#lock-word")).to_have_text("Unlock")


def test_locks_follow_their_stretches_through_edits(page):
    write(page, LINE)
    lock_first(page, 3)
    for lyrics, kept in [
        ("さくら たいぼう かいほう", ["桜", "解放"]),
        (LINE, LOCKED),
        (f"まくら\n\nねえ {LINE}", LOCKED),
        ("まくら\n\nねえ さくら\nたいよう かいほう", LOCKED),
        ("まくら\n\nねえ さくら\nたい\nよう かいほう", ["桜", "解放"]),
        (f"まくら ねえ {LINE}", LOCKED),
        ("だいせいこう", []),
        (f"だいせいこう\nまくら ねえ {LINE}", LOCKED),
    ]:
        write(page, lyrics)
        assert locked(page).all_inner_texts() == kept, lyrics
    locked(page).first.click()
    press(page, "Unlock")
    expect(locked(page)).to_have_text(LOCKED[1:])


def test_a_repeat_keeps_its_locks_and_clashing_locks_fail_nothing(page):
    lock_first(page, 2)
    write(page, "【サビ】\nさくら\nさくら")
    expect(locked(page)).to_have_text(["桜", "桜"])
    write(page, "【サビ】\nさくら\nさくら ね")
    expect(locked(page)).to_have_text(["桜", "桜"])
    write(page, LYRICS)
    expect(locked(page)).to_have_text(["桜", "枕"])


def test_the_route_leaves_out_a_lock_that_has_no_place(api):
    lock = {"word": "桜", "line": 1, "start": 0, "end": 3, "sung": "サクラ"}
    locks = [lock, lock | {"word": "枕"}, lock | {"line": 9, "sung": "マクラ"}, lock | {"end": 9}]
    song = api.post("parody", json={"lyrics": "さくら", "lock": locks}).json()
    assert (song["text"], song["lapsed"], len(song["warnings"])) == ("桜", [1, 2, 3], 1)


def test_stretches_are_split_joined_and_freed(page):
    source = page.locator("#lyrics-source")
    write(page, f"{LINE}\n{LINE}")
    lock_first(page, 3)
    press(page, "Split into カイ and ホー")
    expect(source).to_have_value("\n".join(["さくら /たいよう /かい/ほう"] * 2))
    expect(locked(page)).to_have_text(LOCKED[:2] * 2)
    expect(page.locator(".chooser .bad")).to_have_text("Unlocked: 解放.")
    press(page, "← Join")
    expect(locked(page)).to_have_text(["桜", "桜"])
    expect(source).to_have_value("\n".join(["さくら /たいよう かい/ほう"] * 2))
    press(page, "Cut the line freely")
    expect(source).to_have_value(f"{LINE}\n{LINE}")
    for _ in range(3):
        press(page, "Undo")
    expect(locked(page)).to_have_text(LOCKED * 2)


def test_a_reading_is_picked_for_a_line_and_its_repeats(page):
    write(page, "さくら 故郷\nさくら 故郷")
    lock_first(page, 1)
    words(page).last.click()
    page.locator(".offers b", has_text="フルサト").click()
    expect(page.locator("#lyrics-source")).to_have_value(
        "\n".join(["さくら ｜故郷《フルサト》"] * 2)
    )
    expect(locked(page)).to_have_text(["桜", "桜"])
    press(page, "Undo")
    write(page, "さくら 故郷《まくら》\nさくら 故郷")
    expect(words(page)).to_have_text(["桜", "枕"] * 2)


def test_english_is_labelled_in_its_own_words(page):
    write(page, "Don't stop me now")
    labels = page.locator(".part .soft").all_inner_texts()
    assert labels
    assert all(f" {label.strip()} " in " Don't stop me now " for label in labels)
    words(page).first.click()
    page.locator("[id^=reading-]").first.click()
    expect(page.locator("#lyrics-source")).to_have_value(re.compile("《"))


def test_words_may_be_let_cross_a_space(page):
    write(page, "だいせい こう")
    expect(words(page)).to_have_count(2)
    page.click("#lyrics summary[data-text=moreOptions]")
    page.check("#lyrics-cross_breaks")
    expect(words(page)).to_have_text(["大成功"])


def test_copy_and_save_give_the_song_as_it_now_is(page):
    page.fill("#lyrics-source", "たいよう")
    press(page, "Copy")
    expect(page.locator(".sign")).to_be_visible()
    assert pasted_text(page) == "太陽\n"
    page.fill("#lyrics-source", "かいほう")
    assert saved_file(page) == ("parody.txt", "解放\n".encode())


@pytest.mark.parametrize("failure", ["offline", "fault", "refusal"])
def test_a_failed_request_leaves_the_last_song(page, failure):
    lock_first(page, 1)
    if failure == "offline":
        page.route("**/api/parody", lambda route: route.abort())
    elif failure == "fault":
        page.route("**/api/parody", lambda route: route.fulfill(status=500, body="Oops"))
    page.fill("#lyrics-source", LYRICS + "\n" + "あ" * (400 if failure == "refusal" else 1))
    expect(page.locator("#lyrics-status")).to_contain_text("before your last change")
    expect(words(page)).to_have_text(["桜", "枕"])
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copy the older song")).to_be_in_viewport()
    assert pasted_text(page) == ""
    press(page, "Save")
    assert saved_file(page, "Save the older song")[1] == "【サビ】\n桜\n枕\n".encode()
    page.unroute_all()
    write(page, "さくら")
    expect(locked(page)).to_have_text(["桜"])


def test_the_chosen_word_stays_in_view_on_a_phone(url, open_page):
    page = open_song(url, open_page, PHONE)
    write(page, "\n".join([LINE, *["まくら"] * 12, "さいこう"]))
    is_seen = """(word) => {
      const { x, y, width, height } = word.getBoundingClientRect();
      const shown = (down) => document.elementFromPoint(x + width / 2, y + down);
      return [2, height - 2].every((down) => word.contains(shown(down)));
    }"""
    for word in words(page).first, words(page).last:
        word.tap()
        for choice in None, "#lock-word", ".morae button >> nth=0", "#cut-freely":
            if choice:
                with page.expect_response("**/api/parody"):
                    page.tap(choice)
            expect(page.locator("#song")).to_have_attribute("aria-busy", "false")
            assert page.locator(".part[aria-expanded=true]").evaluate(is_seen), choice
            expect(page.locator(".chooser")).to_be_in_viewport()
        assert_fits(page)


def test_timed_files_keep_their_format_and_lose_no_song(page):
    for suffix, text in TIMED.items():
        drop_file(page, f"song.{suffix}", text.encode(), onto="#lyrics-source")
        expect(page.locator("#lyrics-status")).to_contain_text("Undo brings back")
        expect(page.locator("#song > *")).to_have_count(1)
        expect(page.locator("#song .time")).to_contain_text("12")
        assert saved_file(page) == (f"parody.{suffix}", text.replace("さくら", "桜").encode())
        press(page, "Undo")
        expect(words(page)).to_have_text(["桜", "枕"])


def test_timed_lyrics_are_not_pasted_into_a_plain_song(page):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", TIMED["lrc"])
    page.press("#lyrics-source", "Control+V")
    expect(page.locator("#lyrics-source")).to_have_value(TIMED["lrc"])
    press(page, "Copy")
    expect(page.locator(".sign")).to_be_visible()
    assert pasted_text(page) == TIMED["lrc"].replace("さくら", "桜")
    press(page, "Undo")
    expect(page.locator("#lyrics-source")).to_have_value(LYRICS)


def test_times_do_not_count_toward_the_limit(api):
    assert api.post("parody", json={"lyrics": "[00:01.00]さくら\n" * 500}).json()["format"] == "LRC"
