import pytest

import kikiwake as kw
from kikiwake._sound.documents.document import parse_document
from kikiwake._sound.shapes import matches_as_json

GLOSSARY = kw.Index([kw.Entry("K8s <&>", "クバネティス")])
SRT = """1
00:00:01,000 --> 00:00:02,000 X1:40 X2:600
{\\an8}<font color="red">クバネテス</font>です
2024

2
00:00:03,000 --> 00:00:04,000
はい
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
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("text", "spoken", "place"),
    [
        (SRT, ["クバネテス", "です", "2024", "はい"], (3, "00:00:01,000", "", "です")),
        (WEBVTT, ["A", "B", "のクバネテス", "話"], (12, "00:01.000", "A&Bの", "話")),
        ("1\n\n前。<b>クバネテス", ["1", "前。<b>クバネテス"], (3, None, "<b>", "")),
    ],
    ids=["srt", "webvtt", "plain"],
)
def test_only_speech_is_matched(text, spoken, place, line_end):
    text = text.replace("\n", line_end)
    speech = parse_document(text).speech
    assert (speech.split(), len(speech)) == (spoken, len(text))
    (row,) = matches_as_json(text, GLOSSARY.find(text))
    assert text[row["start"] : row["end"]] == "クバネテス"
    assert (row["line"], row["time"], row["before"], row["after"]) == place


def test_a_term_stays_text_in_webvtt():
    mended = GLOSSARY.mend(WEBVTT).text
    assert mended == WEBVTT.replace("のクバネテス", "のK8s &lt;&amp;&gt;")


def test_a_sentence_without_end_is_cut_around_the_match():
    text = "話" * 100 + "、クバネテス、" + "話" * 100
    (row,) = matches_as_json(text, GLOSSARY.find(text))
    assert (row["before"], row["after"]) == ("…" + "話" * 39 + "、", "、" + "話" * 39 + "…")
