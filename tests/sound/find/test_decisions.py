import pytest

import kikiwake as kw

HEADER = "decision,text,term,only_in,suggested\n"
TWICE = "クバネテスです。\nまたクバネテスです。"


@pytest.fixture(scope="module")
def glossary():
    return kw.Index([kw.Entry("Kubernetes", "クバネティス", {"kind": "product"})])


@pytest.fixture
def mend(glossary, tmp_path):
    def run(text, rows, header=HEADER, encoding="utf-8", **options):
        (tmp_path / "review.csv").write_bytes((header + rows).encode(encoding))
        return glossary.mend(text, decisions=tmp_path / "review.csv", **options)

    return run


@pytest.mark.parametrize(
    ("rows", "first", "second"),
    [
        ("", "Kubernetes", "Kubernetes"),
        (",クバネテス,Kubernetes,,Kubernetes", "Kubernetes", "Kubernetes"),
        ("ＮＯ,クバネテス,Kubernetes", "クバネテス", "クバネテス"),
        ("×,クバネテス", "クバネテス", "クバネテス"),
        ("no,クバネテス,Docker", "Kubernetes", "Kubernetes"),
        ("no,クバネテス,K8s,,Kubernetes", "クバネテス", "クバネテス"),
        (",クバネテス,K8s,,Kubernetes", "K8s", "K8s"),
        (",クバネテス,クバネテス,,Kubernetes", "クバネテス", "クバネテス"),
        ("no,クバネテス,Kubernetes\nはい,クバネテス,K8s", "K8s", "K8s"),
        ("yes,クバネテス,'=K8s", "=K8s", "=K8s"),
        ("never,またクバ", "Kubernetes", "クバネテス"),
        ("yes,クバネテス,K8s\nnever,またクバネテス", "K8s", "クバネテス"),
        ("no,クバネテス,,a.txt:2", "Kubernetes", "クバネテス"),
        ("no,クバネテス,,talks\\a.txt：２", "Kubernetes", "クバネテス"),
        ("no,クバネテス,,other/a.txt", "Kubernetes", "Kubernetes"),
        ("yes,クバネテス,K8s\nno,クバネテス,K8s,a.txt:2", "K8s", "クバネテス"),
        ("yes,クバネテス,K8s\nnever,クバネテス,,a.txt:2", "K8s", "クバネテス"),
        ("no,クバネテス\nyes,クバネテス,K8s,a.txt:1", "K8s", "クバネテス"),
    ],
)
def test_each_place_follows_its_narrowest_decision(mend, rows, first, second):
    mended = mend(TWICE, rows, file="talks/a.txt")
    assert mended.text == f"{first}です。\nまた{second}です。"
    assert len(mended.refused) == [first, second].count("クバネテス")
    assert len(mended.changes) + len(mended.refused) == 2


def test_a_place_may_be_named_by_its_time(mend):
    cues = (
        "00:00:01,000 --> 00:00:02,000\nクバネテス。\n\n00:00:02,000 --> 00:00:03,000\nクバネテス。"
    )
    mended = mend(cues, 'no,クバネテス,,"a.srt@00:00:02,000"', file="a.srt")
    assert mended.text == cues.replace("クバネテス", "Kubernetes", 1)


def test_a_yes_changes_a_doubtful_match(mend):
    assert [match.text for match in mend(TWICE, "", min_confidence=1).doubtful] == [
        "クバネテス"
    ] * 2
    mended = mend(TWICE, "○,クバネテス,Kubernetes", min_confidence=1)
    assert (mended.text, mended.doubtful) == (TWICE.replace("クバネテス", "Kubernetes"), [])


@pytest.mark.parametrize(
    ("row", "text", "expected"),
    [
        ("パン,Pan", "ジャパンのパンです。", "ジャパンのPanです。"),
        ("AI,人工知能", "AIとAIXとMAIL", "人工知能とAIXとMAIL"),
        ("3.1,3.2", "3.1と3.11と13.1", "3.2と3.11と13.1"),
        ("Claude,Claude Code", "ClaudeとClaude Code", "Claude CodeとClaude Code"),
        ("東京,京都\nyes,東京大学,東大", "東京の東京大学", "京都の東大"),
        ("犬,猫\nyes,猫,犬", "犬と猫", "猫と犬"),
        ("ケーエイツ,K8s", "サーバー\nケーエイツ\nサーバー", "サーバー\nK8s\nサーバー"),
        ("♪,🎵", "歌♪♪", "歌🎵🎵"),
        ("1,一", "1\n00:00:01,000 --> 00:00:02,000\n1\n", "1\n00:00:01,000 --> 00:00:02,000\n一\n"),
    ],
)
def test_a_yes_holds_wherever_its_text_is_spoken_as_whole_words(mend, row, text, expected):
    assert mend(text, f"yes,{row}").text == expected


def test_a_change_that_was_asked_for_has_its_terms_fields(mend):
    (change,) = mend("あれを使う。", "yes,あれ,Kubernetes").changes
    assert (change.start, change.end, change.confidence) == (0, 2, 1)
    assert (change.reading, change.fields) == ("クバネティス", {"kind": "product"})


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-8-sig"])
def test_it_reads_what_a_spreadsheet_saves(mend, encoding):
    header = "確認の一覧;;\r\nText;Term;Decision\r\n"
    mended = mend(TWICE, "クバネテス;クーベ;はい\r\n;;\r\n", header, encoding)
    assert mended.text == TWICE.replace("クバネテス", "クーベ")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("yes,犬,猫\nmaybe,鳥,魚", "Line 3 of .* 'maybe'"),
        ("yes,犬,", "Line 2 of .* no term"),
        ("never,,猫", "Line 2 of .* no text"),
        ("yes,犬,猫\nyes,犬,鳥", "Line 2 of .* line 3"),
        ("no,犬,猫\nyes,犬,猫", "Line 3 of .* line 2"),
        ("never,犬\nyes,子犬,猫,a.txt:1", "Line 3 of .* line 2"),
        ("no,犬,猫,12", "Line 2 of .* only_in"),
        ('no,犬,猫,"a.txt:1, a.txt:2"', "Line 2 of .* only_in"),
        ("yes,よしだです,?田です", "Line 2 of .* CSV UTF-8"),
    ],
)
def test_a_bad_row_is_named(mend, rows, cause):
    with pytest.raises(kw.InputError, match=cause):
        mend(TWICE, rows, encoding="cp932" if "?" in rows else "utf-8")


def test_what_is_no_review_file_is_refused(mend, glossary):
    with pytest.raises(kw.InputError, match="not a review file"):
        mend(TWICE, "Kubernetes,クバネティス", "word,reading\n")
    with pytest.raises(kw.InputError, match=r"Cannot read missing\.csv"):
        glossary.mend(TWICE, decisions="missing.csv")
    with pytest.raises(kw.InputError, match="path of a file"):
        glossary.mend(TWICE, decisions={"クバネテス": "no"})


@pytest.mark.parametrize(("file", "warning"), [(None, "give file="), ("a.txt", "a.txt:9, which")])
def test_a_decision_that_cannot_find_its_place_is_warned_of(mend, file, warning):
    with pytest.warns(kw.KikiwakeWarning, match=warning):
        mend(TWICE, "no,クバネテス,,a.txt:9", file=file)


def test_a_yes_cuts_into_no_longer_term(tmp_path):
    terms = {
        "GitHub": "ぎっとはぶ",
        "GitHub Actions": "ぎっとはぶあくしょんず",
        "GPT-4o": "じーぴーてぃーふぉーおー",
    }
    index = kw.Index(map(kw.Entry, terms, terms.values()))
    review = tmp_path / "review.csv"
    review.write_text("decision,text,term\nyes,ギットハブ,GitHub\nyes,GPT,ChatGPT\n", "utf-8")
    mended = index.mend("ギットハブとギットハブ アクションズ。GPT-4oとGPTです。", decisions=review)
    assert mended.text == "GitHubとGitHub Actions。GPT-4oとChatGPTです。"


def test_a_never_holds_in_any_width(mend):
    mended = mend("ｸﾊﾞﾈﾃｽです。", "never,クバネテス")
    assert (mended.text, len(mended.refused)) == ("ｸﾊﾞﾈﾃｽです。", 1)
