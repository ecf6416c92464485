"""The Text mode, in a real browser, and its routes."""

import base64

import pytest
from playwright.sync_api import expect

import kikiwake as kw
from kikiwake._web.replies import Matches
from web.pages import assert_fits, drop_file, paste_list, pasted_text, saved_file
from web.samples import MARKUP, PHONE

GLOSSARY = "会津若松,あいづわかまつ\n猪苗代,いなわしろ\n"
TEXT = f"😀次は、愛ず若松です。{MARKUP}\nその次は、いなわ白です。"
SUBTITLES = (
    "1\r\n00:00:01,000 --> 00:00:03,000\r\n次は、愛ず若松です。\r\n\r\n"
    "2\r\n00:00:04,000 --> 00:00:06,000\r\nその次は、いなわ白です。\r\n"
)
DECIDED = ["match accepted", "match rejected"]
# CP932 has two codes for 髙, and Python writes the other one.
TAKA = b"\xfb\xfc"


def press(page, name):
    page.get_by_role("button", name=name).click()


def amend_matches(page, **keys):
    """Gives every match these keys, so that a test does not depend on how matches are scored."""

    def amend(route):
        answer = route.fetch().json()
        route.fulfill(json=answer | {"matches": [one | keys for one in answer["matches"]]})

    page.route("**/api/find", amend)


def expect_verdicts(page, classes):
    expect(page.locator("#text-save")).to_be_enabled()
    expect(page.locator(".match")).to_have_class(classes)


def decide_both(page):
    expect_verdicts(page, ["match open", "match open"])
    press(page, "Accept: change 愛ず若松")
    press(page, "Reject: keep いなわ白")
    expect_verdicts(page, DECIDED)


def type_at(page, offset, text):
    place = "(box, at) => (box.focus(), box.setSelectionRange(at, at))"
    page.locator("#text-source").evaluate(place, offset)
    page.keyboard.insert_text(text)


@pytest.fixture
def page(url, open_page):
    """The Text mode with a glossary, where every match is left to the person."""
    page = open_page(f"{url}?mode=text")
    amend_matches(page, safe=False)
    paste_list(page, GLOSSARY)
    return page


@pytest.fixture
def second_tab(page):
    tab = page.context.new_page()
    amend_matches(tab, safe=False)
    yield tab
    tab.close()


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_each_match_is_accepted_or_rejected_in_place(url, open_page, screen):
    page = open_page(f"{url}?mode=text", **screen)
    amend_matches(page, safe=False)
    paste_list(page, GLOSSARY)
    page.fill("#text-source", TEXT)
    expect(page.locator(".match del")).to_have_text(["愛ず若松", "いなわ白"])
    expect(page.locator("#transcript")).to_contain_text(MARKUP)
    assert_fits(page)
    press(page, "Accept: change 愛ず若松 to 会津若松")
    press(page, "Reject: keep いなわ白")

    page.reload()
    expect(page.locator(".match")).to_have_class(["match accepted", "match rejected"])
    page.fill("#text-source", f"さて。{TEXT}")
    expect(page.locator("#transcript")).to_contain_text("さて。")
    expect(page.locator(".match")).to_have_class(["match accepted", "match rejected"])
    mended = "さて。" + TEXT.replace("愛ず", "会津")
    assert saved_file(page) == ("transcript.mended.txt", mended.encode())
    press(page, "Accept: change いなわ白")
    press(page, "Undo")
    press(page, "Copy")
    expect(page.locator(".sign")).to_be_in_viewport()
    assert pasted_text(page) == mended


def test_a_file_is_saved_as_it_came_but_for_the_accepted_matches(page):
    drop_file(page, "first.srt", SUBTITLES.encode())
    expect_verdicts(page, ["match open", "match open"])
    for key in "nar":
        page.keyboard.press(key)
    mended = SUBTITLES.replace("愛ず", "会津")
    for encoding in ("utf-8-sig", "cp932", "utf-16"):
        drop_file(page, f"{encoding}.srt", SUBTITLES.encode(encoding))
        expect(page.locator("#text-name")).to_contain_text(f"{encoding}.srt")
        expect_verdicts(page, DECIDED)
        assert saved_file(page) == (f"{encoding}.mended.srt", mended.encode(encoding))


def test_a_file_of_each_kind_is_saved_under_its_own_suffix(page):
    files = {
        "md": "# 次は、愛ず若松です。\n",
        "vtt": "WEBVTT\n\n00:01.000 --> 00:03.000\n次は、愛ず若松です。\n",
        "json": '{"text": "次は、愛ず若松です。", "segments": '
        '[{"start": 1.0, "end": 3.0, "text": "次は、愛ず若松です。"}]}',
        "lrc": "[00:01.00]次は、愛ず若松です。\n",
        "tsv": "start\tend\ttext\n1000\t3000\t次は、愛ず若松です。\n",
    }
    files["ass"] = files["ssa"] = (
        "[Script Info]\n\n[Events]\nFormat: Layer, Start, End, Style, Text\n"
        "Dialogue: 0,0:00:01.00,0:00:03.00,Default,次は、愛ず若松です。\n"
    )
    amend_matches(page, safe=True)
    for suffix, text in files.items():
        drop_file(page, f"a.{suffix}", text.encode())
        expect(page.locator("#text-name")).to_contain_text(f"a.{suffix}")
        assert saved_file(page) == (f"a.mended.{suffix}", text.replace("愛ず", "会津").encode())


def test_cp932_keeps_the_bytes_that_no_one_touched(page):
    def as_file(text):
        return TAKA.join(part.encode("cp932") for part in text.split("髙"))

    text = "髙橋です。次は、愛ず若松です。\r\n髙い山。その次は、いなわ白です。髙さ。"
    drop_file(page, "a.txt", as_file(text))
    decide_both(page)
    mended = text.replace("愛ず", "会津")
    assert saved_file(page)[1] == as_file(mended)
    type_at(page, len(text) - 1, "以上。")
    type_at(page, 0, "私は")
    page.reload()
    assert saved_file(page)[1] == as_file(f"私は{mended}以上。")


def test_typing_keeps_the_decisions_and_mixed_line_ends(page):
    text = "はじめに\r\nさて\n次は、愛ず若松です。\rその次は、いなわ白です。\nおわり\r\n"
    drop_file(page, "a.txt", text.encode())
    decide_both(page)
    type_at(page, text.index("です") - 1, "駅")
    type_at(page, text.index("愛") - 1, "\n")
    expect(page.locator("#transcript")).to_contain_text("駅です")
    expect_verdicts(page, DECIDED)
    assert saved_file(page)[1] == text.replace("愛ず若松", "\r\n会津若松駅").encode()


@pytest.mark.parametrize(
    "keys", [("Control+X", "Control+V"), ("Delete", "Control+Z"), ("x", "Control+Z")], ids=str
)
def test_a_text_that_comes_back_has_its_decisions_and_its_file(page, keys):
    text = SUBTITLES.replace("\r\n\r\n", "\n\n")
    drop_file(page, "a.srt", text.encode("cp932"))
    decide_both(page)
    page.press("#text-source", "Control+A")
    page.keyboard.press(keys[0])
    expect(page.locator(".match")).to_have_count(0)
    page.keyboard.press(keys[1])
    expect_verdicts(page, DECIDED)
    assert saved_file(page) == ("a.mended.srt", text.replace("愛ず", "会津").encode("cp932"))


def test_decisions_hold_in_a_text_that_was_edited_elsewhere(page):
    drop_file(page, "a.srt", SUBTITLES.encode())
    decide_both(page)
    page.fill("#text-source", "前置き\n次は、愛ず若松です。\nその次は、いなわ白です。\n後書き")
    expect(page.locator("#transcript")).to_contain_text("後書き")
    expect_verdicts(page, DECIDED)


def test_two_tabs_share_their_decisions_and_undo_their_own(page, second_tab):
    page.fill("#text-source", TEXT)
    second_tab.goto(page.url)
    press(page, "Accept: change 愛ず若松")
    press(second_tab, "Reject: keep いなわ白")
    expect_verdicts(page, DECIDED)
    expect_verdicts(second_tab, DECIDED)
    press(page, "Undo")
    expect_verdicts(second_tab, ["match open", "match rejected"])
    press(page, "Redo")
    second_tab.fill("#text-source", "別の話です。")
    page.evaluate("sessionStorage.clear()")  # This is what closing a tab does.
    page.reload()
    page.fill("#text-source", TEXT)
    expect_verdicts(page, DECIDED)


def test_a_dropped_csv_is_a_glossary_and_the_decisions_stay(page):
    page.fill("#text-source", TEXT)
    decide_both(page)
    drop_file(page, "terms.CSV", "猪苗代,いなわしろ\n".encode(), onto="#text-source")
    page.click("#list-use")
    expect(page.locator("#text-list")).to_have_value("own:terms.CSV")
    expect(page.locator("#text-source")).to_have_value(TEXT)
    expect_verdicts(page, DECIDED)


def test_a_repeated_line_has_a_decision_of_its_own(page):
    line = "次は、愛ず若松です。\n"
    page.fill("#text-source", line * 12)
    page.click("#rejected-5")
    page.click("#accepted-6")
    page.reload()
    assert saved_file(page)[1].decode() == line * 6 + line.replace("愛ず", "会津") + line * 5
    type_at(page, 0, f"さて。{line}")
    expect_verdicts(page, ["match open"] * 6 + DECIDED[::-1] + ["match open"] * 5)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_a_change_is_decided_everywhere_or_typed(url, open_page, screen):
    page = open_page(f"{url}?mode=text", **screen)
    amend_matches(page, safe=False)
    paste_list(page, GLOSSARY)
    text = f"{TEXT}\n昨日は愛ず若松に行った。"
    page.fill("#text-source", text)
    page.click("#more-0")
    assert_fits(page)
    press(page, "Reject all 2")
    expect_verdicts(page, ["match rejected", "match open", "match rejected"])
    page.keyboard.press("Shift+A")
    expect_verdicts(page, ["match accepted", "match open", "match accepted"])
    page.keyboard.press("e")
    page.keyboard.insert_text(MARKUP)
    page.keyboard.press("Enter")
    page.click("#more-2")
    page.fill("#correction-word", "会津")
    press(page, "Accept all 2")
    page.reload()
    expect(page.locator(".match ins")).to_have_text(["会津", MARKUP, "会津"])
    mended = text.replace("愛ず若松", "会津").replace("いなわ白", MARKUP)
    assert saved_file(page)[1].decode() == mended


def test_what_the_library_would_change_is_accepted_already(url, open_page, tmp_path):
    glossary = "word,reading\nKubernetes,クバネティス\n猪苗代,いなわしろ\n"
    (tmp_path / "terms.csv").write_text(glossary, encoding="utf-8")
    text = "😀先週、クバネテスの設定を直しました。\n次は、いなか白です。"
    page = open_page(f"{url}?mode=text")
    paste_list(page, glossary)
    page.fill("#text-source", text)
    mended = saved_file(page)[1].decode()
    assert mended == kw.Index.from_file(tmp_path / "terms.csv").mend(text).text
    assert "Kubernetes" in mended
    press(page, "Reject: keep クバネテス")
    assert "クバネテス" in saved_file(page)[1].decode()


def test_a_doubt_is_told_in_both_languages(page):
    amend_matches(page, safe=False, doubt="line end", text="愛ず\r若松")
    page.fill("#text-source", "次は、愛ず若松です。")
    expect(page.locator(".match del")).to_have_text("愛ず↵若松")
    expect(page.locator(".match.open .doubt")).to_have_text("crosses a line end")
    page.click("#language")
    expect(page.locator(".match.open .doubt")).to_have_text("改行をまたぐ")


def test_a_term_that_the_files_encoding_lacks_is_not_lost(url, open_page):
    page = open_page(f"{url}?mode=text")
    amend_matches(page, safe=False)
    paste_list(page, "𠮷野家,よしのや\n")
    text = "よしの屋に行く。\r\n"
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": text.encode("cp932")}
    page.set_input_files("#text-file", file)
    press(page, "Accept the rest")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("cp932, has no 𠮷")
    assert saved_file(page, "Save as UTF-8") == ("a.mended.txt", "𠮷野家に行く。\r\n".encode())


def test_the_route_counts_characters_and_names_the_cue(api):
    glossary = api.post("lists", content=GLOSSARY).json()["id"]
    text = SUBTITLES.replace("次は、愛", "😀次は、愛")
    found = Matches.model_validate(api.post("find", json={"text": text, "list": glossary}).json())
    assert [(text[one.start : one.end], one.word, one.line) for one in found.matches] == [
        ("愛ず若松", "会津若松", 3),
        ("いなわ白", "猪苗代", 7),
    ]
    assert found.matches[1].time == "00:00:04,000"
    assert api.post("find", json={"text": "あ" * 200_001}).json()["code"] == "too_long"


def test_the_mend_route_takes_a_text_or_a_file(api):
    cue = "WEBVTT\n\n00:01.000 --> 00:03.000\n😀"
    change = {"start": len(cue), "end": len(cue) + 2, "word": "R&D"}
    mended = api.post("mend", json={"text": f"{cue}研究です", "changes": [change]})
    assert mended.content.decode() == f"{cue}R&amp;Dです"
    file = base64.b64encode(TAKA + "橋さんは愛ず若松にいます。".encode("cp932")).decode()
    change = {"start": 5, "end": 7, "word": "会津"}
    mended = api.post("mend", json={"file": file, "changes": [change]})
    assert mended.content == TAKA + "橋さんは会津若松にいます。".encode("cp932")


@pytest.mark.parametrize(
    ("spans", "fields", "code", "cause"),
    [
        ([(2, 4), (0, 3)], {}, "bad_change", "overlap"),
        ([(0, 2), (0, 2)], {}, "bad_change", "overlap"),
        ([(3, 6)], {}, "bad_change", "5 characters"),
        ([(-1, 2)], {}, "bad_change", "5 characters"),
        ([(2, 2)], {}, "bad_change", "5 characters"),
        ([], {"text": None}, "bad_parameter", "text or file"),
        ([], {"file": "髙"}, "bad_parameter", "file"),
    ],
)
def test_the_mend_route_refuses_what_it_cannot_do(api, spans, fields, code, cause):
    changes = [{"start": start, "end": end, "word": "x"} for start, end in spans]
    problem = api.post("mend", json={"text": "あいうえお", "changes": changes} | fields).json()
    assert problem["code"] == code
    assert cause in problem["error"]
