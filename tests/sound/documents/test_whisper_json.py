import json

import pytest

import kikiwake as kw
from kikiwake._sound.documents.document import parse_document

GLOSSARY = kw.Index([kw.Entry("Kubernetes", "クバネティス")])
HEARD = ["🎙", "クバネ", "テス", "です"]
MENDED = ["🎙", "Kuber", "netes", "です"]


def timed(words, key="word"):
    return [{key: word, "start": 1.5 + at, "end": 2.5 + at} for at, word in enumerate(words)]


def segment(words):
    return {"start": 1.5, "text": " " + "".join(words), "tokens": [1, 2], "words": timed(words)}


def whisper(words):
    return {"text": " " + "".join(words), "segments": [segment(words)], "file": "クバネテス"}


def whisper_api(words):
    segments = [{"start": 1.5, "text": "「" + "".join(words) + "」"}]
    return {"words": timed(words), "segments": segments, "text": segments[0]["text"]}


def whisperx(words):
    unaligned = {"start": 0, "text": "ええと", "words": [], "speaker": "クバネテス"}
    untimed = [{"word": word} for word in words]
    return {"segments": [unaligned, segment(words) | {"words": untimed}], "word_segments": untimed}


def faster_whisper(words):
    return [{"start": 0, "text": "はい。", "words": None}, segment(words)]


def whisper_cpp(words):
    tokens = timed(["[_BEG_]", *words, "[_TT_150]"], "text")
    return {
        "transcription": [{"offsets": {"from": 1500}, "text": "".join(words), "tokens": tokens}]
    }


def pipeline(words):
    return {"text": "".join(words), "chunks": [{"timestamp": [1.5, None], "text": "".join(words)}]}


def pipeline_of_words(words):
    chunks = [{"text": word, "timestamp": [1.5 + at, 2.5 + at]} for at, word in enumerate(words)]
    return {"text": "".join(words), "chunks": chunks}


@pytest.mark.parametrize("style", [{}, {"ensure_ascii": False, "indent": 2}])
@pytest.mark.parametrize(
    "shape",
    [whisper, whisper_api, whisperx, faster_whisper, whisper_cpp, pipeline, pipeline_of_words],
)
def test_every_copy_of_the_speech_is_mended_in_the_files_own_style(shape, style):
    text = json.dumps(shape(HEARD), **style)
    mended = GLOSSARY.mend(text)
    assert mended.text == json.dumps(shape(MENDED), **style)
    (change,) = mended.changes
    assert parse_document(text).place_of(change.start, change.end).time == "00:00:01.500"


def test_json_lines():
    lines = ["\r\n".join(map(json.dumps, faster_whisper(words))) for words in (HEARD, MENDED)]
    assert GLOSSARY.mend(lines[0]).text == lines[1]


def test_words_of_one_character_keep_their_times():
    glossary = kw.Index([kw.Entry("K8s", "クバネティス")])
    mended = glossary.mend(json.dumps(whisper("クバネテスを"))).text
    assert json.loads(mended) == whisper(["K", "8", "", "s", "", "を"])


def test_a_copy_that_differs_is_mended_where_it_agrees():
    segments = [{"text": "先週、クバネテスを直した。"}, {"text": "今週もクバネテスを見ます。"}]
    text = json.dumps(
        {"text": "前置き。先週クバネテスを直した今週も何かを見ます", "segments": segments}
    )
    mended = json.loads(GLOSSARY.mend(text).text)
    assert mended["text"] == "前置き。先週Kubernetesを直した今週も何かを見ます"


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("ク", r"𠮷ゾ\"\\"),
        (r"\u30af", r"\ud842\udfb7\u30be\"\\"),
        (r"\u30AF", r"\uD842\uDFB7\u30BE\"\\"),
    ],
)
def test_a_word_is_escaped_as_the_file_does_it(heard, written):
    document = parse_document(f'{{"text": "{heard}"}}')
    (edit,) = document.edits_for(*document.span_in_file(0, 1), '𠮷ゾ"\\')
    assert edit.text == written


def test_a_change_of_speaker_is_a_hard_break():
    segments = [{"text": text, "speaker": who} for text, who in zip("あいう", "AAB", strict=True)]
    assert parse_document(json.dumps({"segments": segments})).speech == "あ\rい\nう"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"text": "クバネテス", "segments": [', "is broken: .*line 1"),
        ('{"name": "クバネテス"}', "no transcript"),
        ('["クバネテス"]', "no transcript"),
        ('{"segments": [{"text": 1}]}', "no transcript"),
        ('{"a":' * 100_000, "is broken"),
    ],
    ids=["cut short", "object", "list", "segment", "deep"],
)
def test_other_json_is_refused(text, cause):
    with pytest.raises(kw.InputError, match=cause):
        GLOSSARY.mend(text)
