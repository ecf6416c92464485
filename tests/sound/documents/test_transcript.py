"""Each format's speech, and the file after a change."""

import itertools
import json
import random
import re

import pytest

import kikiwake as kw
from kikiwake._sound.documents.document import HARD_BREAK, parse_document
from kikiwake._sound.documents.editing import edited
from kikiwake._sound.shapes import matches_as_json

GLOSSARY = kw.Index([kw.Entry("K8s <&>", "クバネティス")])
SRT = """1
00:00:01,000 --> 00:00:02,000 X1:40 X2:600
{\\an8}<font color="red">クバネテス</font>です
2024

2
00:00:03,000 --> 00:00:04,000
- はい
- Good
morning
"""
WEBVTT = """WEBVTT クバネテス
Kind: captions

NOTE クバネテス
クバネテス

STYLE
::cue(.クバネテス) { color: red }

クバネテス
00:01.000 --> 00:02.000 align:start
<v クバネテス>A&amp;B<00:01.500><c>のクバネテス</c><ruby>話<rt>クバネテス</rt></ruby>
<v 斉藤>はい

00:02.000 --> 00:03.000
<v.loud 斉藤>そう
"""
ASS = r"""[Script Info]
Title: クバネテス

[V4+ Styles]
Format: Name, Fontname
Style: クバネテス,Arial

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,クバネテス,,0,0,0,,クバネテス
Dialogue: 0,0:00:01.00,0:00:02.00,クバネテス,斉藤,0,0,0,,あ,{\k20}クバネテス{クバネテス}\Nです
Dialogue: 0,0:00:02.00,0:00:03.00,クバネテス,斉藤,0,0,0,,{\p1}m 0 0 l 9 9{\p0}そう\hね
Dialogue: 0,0:00:03.00,0:00:04.00,クバネテス,田中,0,0,0,,はい
"""
LRC = """[ti:クバネテス]
[00:12.00][01:12.00]<00:12.30>あの<00:12.80>クバネテス[00:13.50]です
[00:14.00]そう
[00:15.00]
[00:16.00]はい
"""
TSV = "start\tend\ttext\n1500\t3000\t「クバネテス」です\n3000\t4000\tはい\n"
CONSOLE = "[00:01.000 --> 00:02.000]  クバネテス\n[00:02.000 --> 00:03.000]  です\n"
NOTES = "1\n\n10:00->10:30\n10:00->10:30 前。<b>クバネテス\n```sh\nクバネテス\n```\n後"
ROLLING = """WEBVTT

00:00:00.000 --> 00:00:02.000 align:start position:0%
\x20
先週<00:00:00.500><c>クバネ</c><00:00:01.800><c>テス</c>

00:00:02.000 --> 00:00:02.010 align:start position:0%
先週クバネテス
\x20

00:00:02.010 --> 00:00:04.000 align:start position:0%
先週クバネテス
を<00:00:02.500><c>直した</c>
"""


def changed(text, old, word):
    document = parse_document(text)
    at = document.speech.index(old)
    return edited(text, document.edits_for(*document.span_in_file(at, at + len(old)), word))


def cues(*texts):
    return "WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{text}\n" for text in texts)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("text", "name", "speech", "place"),
    [
        (SRT, "SRT", "クバネテスです2024\nはい\nGood morning", (3, "00:00:01,000", "", "です")),
        (WEBVTT, "WebVTT", "A&Bのクバネテス話\nはい\rそう", (12, "00:01.000", "A&Bの", "話")),
        (ASS, "ASS", "あ,クバネテスです\rそう ね\nはい", (11, "0:00:01.00", "あ,", "")),
        (LRC, "LRC", "あのクバネテスです\rそう\nはい", (2, "00:12.00", "あの", "です")),
        (TSV, "TSV", "「クバネテス」です\rはい", (2, "00:00:01.500", "「", "」です")),
        (CONSOLE, "plain text", "クバネテス\rです", (1, "00:01.000", "", "")),
        (
            NOTES,
            "plain text",
            "1\n10:00->10:30\r10:00->10:30 前。<b>クバネテス\n後",
            (4, None, "<b>", ""),
        ),
    ],
    ids=["srt", "webvtt", "ass", "lrc", "tsv", "console", "notes"],
)
def test_only_speech_is_matched(text, name, speech, place, line_end):
    text = "\ufeff" + text.replace("\n", line_end)
    document = parse_document(text)
    assert (document.format, document.speech) == (name, speech)
    (row,) = matches_as_json(text, GLOSSARY.find(text))
    assert text[row["start"] : row["end"]] == "クバネテス"
    assert (row["line"], row["time"], row["before"], row["after"]) == place


@pytest.mark.parametrize(
    "label",
    [
        *(
            "斉藤洋子:",
            "斉藤 洋子：",
            "[SPEAKER_00]: ",
            "【斉藤】",
            "<v 斉藤>",
            "（斉藤）",
            "斉藤＞",
        ),
        *("Speaker 1: ", "**斉藤**: ", "斉藤 (00:12): ", "00:12 斉藤: ", ">> 斉藤: ", "- 斉藤: "),
        *(
            "[00:12] 斉藤:",
            "斉藤洋子 00:12\n",
            "[[SPEAKER_00]]",
            "[音楽] 【斉藤】",
            "【営業】斉藤:",
        ),
        *("斉藤洋子（株式会社サンプル、営業部）：", "00:12 【斉藤】", "(00:12) 斉藤: "),
    ],
)
def test_a_label_is_not_speech(label):
    for text in (f"{label}はい", cues(f"{label}はい"), json.dumps({"text": f"{label}はい"})):
        assert parse_document(text).speech == "はい"


def test_a_term_goes_on_only_with_the_same_speaker():
    text = "斉藤: あ\nい\n斉藤: う\n田中: え\n斉藤「お」"
    assert parse_document(text).speech == "あ\rい\rう\nえ\n「お」"


@pytest.mark.parametrize(
    "unspoken",
    [
        "https://example.com/kubernetes/?a=1#b",
        "https://example.com/wiki/クバネテス",
        "https://クバネテス.example/設定/",
        *("www.example.test/a", "kubernetes.io", "docs.example.co.jp/kubernetes/"),
        *("yoko.saito+k8s@example.com", "斉藤洋子@example.com", "@kubernetes", "@クバネテス"),
        *("/etc/kubernetes/", "~/kubernetes", r"C:\Users\斉藤\a.txt", "src/kubernetes/main"),
        *("kubernetes/main.js", "kubernetes.yaml", "クバネテス.md", "`クバネテス`"),
    ],
)
def test_an_address_or_code_is_not_speech(unspoken):
    line = f"これは{unspoken}を見て"
    for text in (line, cues(line), f"[00:01.00]{line}", json.dumps({"text": line})):
        assert parse_document(text).speech == "これは\nを見て"


@pytest.mark.parametrize(
    "text",
    [
        *("CI/CDとNext.jsとPython 3.11", "10:30にクバネテス", "クバネテス/Terraformの話"),
        *("はい、理由は次です: 一つ目", "比率は1:2です", "2024/10/01の会", "-5度です"),
        *("{クバネテス}", "彼は「はい」", "ええと...そう"),
    ],
)
def test_speech_that_looks_a_little_like_those_is_kept(text):
    assert parse_document(text).speech == text


@pytest.mark.parametrize(
    ("before", "old", "after"),
    [
        (["<c>クバネ</c><00:01.800><c>テス</c>"], "クバネテス", ["<c>K8s</c><00:01.800><c></c>"]),
        (["<u>ク</u>バネテスを"], "クバネテス", ["<u>K8s</u>を"]),
        (["&#12463;バ&amp;テスを"], "クバ&テス", ["K8sを"]),
        (["そのク\nバネテスを"], "クバネテス", ["そのK8s\nを"]),
        (["そのク\nバネテス\nです"], "クバネテス", ["その\nK8s\nです"]),
        (["ク\nバネ\nテス\nです"], "クバネテス", ["K8s\nです"]),
        (["そのク", "バネテス"], "ク\rバネテス", ["その", "K8s"]),
        (["クバネ", "テス"], "クバネ\rテス", ["K8", "s"]),
        (["A: そのク", "A: バネテスを"], "ク\rバネテス", ["A: そのK8s", "A: を"]),
        (["<ruby>久場<rt>くば</rt></ruby>"], "久場", ["<ruby>K8s<rt>くば</rt></ruby>"]),
        (["<ruby>久<rt>く</rt>場<rp>(</rp><rt>ば</rt><rp>)</rp></ruby>ネ"], "久場ネ", ["K8s"]),
        (["ク<ruby>場<rt>ば</rt>話<rt>わ</ruby>"], "ク場", ["K8s<ruby>話<rt>わ</ruby>"]),
        (
            ["<ruby><ruby>久<rt>く</rt>場<rt>ば</rt></ruby><rt><ruby>a<rt>b</ruby>c</rt></ruby>"],
            "久場",
            ["<ruby>K8s<rt><ruby>a<rt>b</ruby>c</rt></ruby>"],
        ),
    ],
)
def test_a_change_keeps_the_cues_whole(before, old, after):
    assert changed(cues(*before), old, "K8s") == cues(*after)


def test_a_term_over_plain_lines_leaves_no_blank_line():
    assert changed("ク\r\nバネテス\n後", "ク\rバネテス", "K8s") == "K8s\n後"
    assert changed("そのク\r\nバネテスを", "ク\rバネテス", "K8s") == "そのK8s\r\nを"


def test_a_rolling_line_is_found_once_and_mended_everywhere():
    mended = GLOSSARY.mend(ROLLING)
    term = "K8s &lt;&amp;&gt;"
    expected = ROLLING.replace("クバネテス", term).replace("クバネ", term).replace("テス", "")
    assert (len(mended.changes), mended.text) == (1, expected)


@pytest.mark.parametrize(
    ("text", "word", "written"),
    [
        (WEBVTT, "<b>&\n\nx", "&lt;b&gt;&amp;  x"),
        (SRT, "<b>A&B", "＜b＞A&B"),
        (ASS, r"{\b1}\N", "｛＼b1｝＼N"),
        (LRC, "[00:01.00][a]", "［00:01.00］[a]"),
        (TSV, "a\tb", "a b"),
    ],
)
def test_a_word_stays_text(text, word, written):
    assert changed(text, "クバネテス", word) == changed(text, "クバネテス", "§").replace(
        "§", written
    )


@pytest.mark.parametrize("span", [(0, 6), (-3, -1), (50, 50), (60, 50), (0, 9999), (9998, 9999)])
def test_a_span_that_is_not_speech_is_refused(span):
    with pytest.raises(kw.InputError, match="is not all speech"):
        parse_document(WEBVTT).edits_for(*span, "K8s")


def test_a_change_that_cannot_be_written_is_refused():
    with pytest.raises(kw.InputError, match="is not all speech"):
        changed("あ\n\nい", "あ\nい", "K8s")
    with pytest.raises(kw.InputError, match="is empty"):
        changed("あ", "あ", " ")
    with pytest.raises(kw.InputError, match="too short to fill 2 whole cues"):
        changed(cues("キョ", "ウ"), "キョ\rウ", "京")


def test_a_sentence_without_end_is_cut_around_the_match():
    text = "話" * 100 + "、クバネテス、" + "話" * 100
    (row,) = matches_as_json(text, GLOSSARY.find(text))
    assert (row["before"], row["after"]) == ("…" + "話" * 39 + "、", "、" + "話" * 39 + "…")


def _letters(speech):
    return re.sub(r"\s", "", speech)


def _random_file(rng):
    """A file whose speech is の and kanji from 一 to 儀, which its other text lacks."""

    # No line comes twice, since that would make the captions rolling ones.
    kanji = map(chr, itertools.count(ord("一")))

    def said(*between):
        size = rng.randint(1, 6)
        letters = [rng.choice([next(kanji), "の"] if at else [next(kanji)]) for at in range(size)]
        return letters[0] + "".join(rng.choice(["", "", *between]) + one for one in letters[1:])

    def rows(form, *between):
        return "".join(form.replace("*", said(*between)) for _ in range(rng.randint(1, 5)))

    words = [[said() for _ in range(rng.randint(1, 3))] for _ in range(rng.randint(1, 4))]
    segments = [{"text": "".join(one), "words": [{"word": w} for w in one]} for one in words]
    whisper = {"text": "".join(one["text"] for one in segments), "segments": segments}
    return rng.choice(
        [
            rows("*\n", "\n", " http://a.example/b "),
            "WEBVTT\n" + rows("\n名\n00:01.000 --> 00:02.000\n<c>*</c>\n", "\n", "<00:01.5>"),
            rows("1\r\n00:00:01,000 --> 00:00:02,000\r\n斉藤: *\r\n\r\n", "\r\n", "<i></i>"),
            "[Events]\n" + rows("Dialogue: 0,0:00:01.00,0:00:02.00,名,,0,0,0,,*\n", r"\N", "{名}"),
            "[ti:名]\n" + rows("[00:01.00]*\n", "<00:01.50>"),
            "start\tend\ttext\n" + rows("0\t1\t*\n"),
            json.dumps(whisper, ensure_ascii=False, indent=rng.choice([None, 1])),
        ]
    )


def test_any_changes_give_the_mended_speech_and_touch_nothing_else():
    rng = random.Random(0)
    for _ in range(1500):
        text = _random_file(rng)
        document = parse_document(text)
        speech, edits, expected = document.speech, [], ""
        for found in re.finditer(rf"(?s).{{1,{rng.randint(2, 7)}}}", speech):
            old = found[0]
            if rng.random() < 0.3 or HARD_BREAK in old or old != old.strip():
                expected += old
                continue
            word = "".join(rng.sample("アイウエオカキケコサシセソタチツト", 4))
            edits += document.edits_for(*document.span_in_file(*found.span()), word)
            expected += word
        edits.sort()
        assert all(one.end <= other.start for one, other in itertools.pairwise(edits))
        mended = edited(text, edits)
        assert _letters(parse_document(mended).speech) == _letters(expected)
        # A line end may go where it would leave an empty line.
        spoken = r"[ァ-ン一-儀の\r\n]|\\N"
        assert re.sub(spoken, "", mended) == re.sub(spoken, "", text)
        assert len(re.findall(r"\n\r?\n", mended)) == len(re.findall(r"\n\r?\n", text))
        if document.format == "JSON":
            whisper = json.loads(mended)
            assert whisper["text"] == _letters(expected)
            for one in whisper["segments"]:
                assert "" != one["text"] == "".join(word["word"] for word in one["words"])
