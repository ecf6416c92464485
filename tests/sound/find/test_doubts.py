"""What `mend` changes by default, what it leaves to a person, and what is no match at all."""

import itertools
import json

import pytest

import kikiwake as kw


def glossary(terms):
    return kw.Index(kw.Entry(*term.split("/")) for term in terms.split(","))


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Python 3.11を使います", "Python 3.12"),
        ("パイソン3.1を使います", "Python 3.12"),
        ("第2営業部に移りました", "第3営業部/だいさんえいぎょうぶ"),
        ("第二営業部に移りました", "第三営業部/だいさんえいぎょうぶ"),
        ("ウィンドウズ10の話です", "Windows 11/うぃんどうずじゅういち"),
        ("新宿二丁目です", "新宿三丁目/しんじゅくさんちょうめ"),
        ("hashicorp/terraformとterraform_prodです", "Terraform/てらふぉーむ"),
        ("伊藤なおや 00:12\nはい", "伊藤直也/いとうなおや"),
        ("○山田太朗\u3000はい", "山田太郎/やまだたろう"),
        ("ヌラ\nリヒョン", "妖/ぬらりひょん"),
        ("うんうんうん", "1on1/わんおんわん"),
        ("はいはい、そうです", "HiHi/はいはい"),
        ("いえいえいえいえいえいえ", "IAEA/あいえーいーえー"),
        ("Claudeのコードを読みます", "Claude/くろーど,Claude Code/くろーどこーど"),
        ("田中次郎さんです", "田中/たなか,田中太郎/たなかたろう"),
    ],
)
def test_another_number_a_filler_and_a_right_term_are_no_match(text, terms):
    assert glossary(terms).find(text) == []


@pytest.mark.parametrize(
    ("text", "terms", "doubt"),
    [
        ("斎藤陽子さんです", "佐藤洋子/さとうようこ", "another name"),
        ("山本健太さんです", "山本健斗/やまもとけんと", "another name"),
        ("マイケル・ジョンソンです", "マイケル・ジャクソン", "another name"),
        ("やっぱりポッドキャストですね", "Apple Podcast/あっぷるぽっどきゃすと", "ordinary words"),
        ("ユーチューバーになります", "YouTube/ゆーちゅーぶ", "ordinary words"),
        ("GitLabに置きます", "GitHub/ぎっとはぶ", "ordinary words"),
        ("習慣的な見方です", "主観的", "ordinary words"),
        ("クラウドフレームワークです", "Cloudflare/くらうどふれあ", "ordinary words"),
        ("データログを見ます", "Datadog/でーたどっぐ", "ordinary words"),
        ("ジョブスクリプトを書きます", "JavaScript/じゃばすくりぷと", "ordinary words"),
        ("行くのはスーパー\nベースを弾きます", "Supabase/すーぱーべーす", "line end"),
        ("砂糖を入れます", "佐藤/さとう", "ordinary words"),
        ("カーソルを動かします", "Cursor/かーそる", "ordinary words"),
        ("荷物は明日来る", "ASKUL/あしたくる", "ordinary words"),
        ("担当はサトウヨウコです", "佐藤洋子/さとうようこ,佐藤陽子/さとうようこ", "another term"),
        ("1連ガスが出ます", "エチレンガス", "a number"),
    ],
)
def test_what_may_have_been_said_is_left_to_a_person_at_any_threshold(text, terms, doubt):
    mended = glossary(terms).mend(text, min_confidence=0.1)
    assert mended.text == text
    assert [match.doubt for match in mended.doubtful] == [doubt]


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("パイソン3.12を使います", "Python 3.12", "Python 3.12を使います"),
        ("第三営業部です", "第3営業部/だいさんえいぎょうぶ", "第3営業部です"),
        ("ワンオンワンをします", "1on1/わんおんわん", "1on1をします"),
        ("ユーチューブを見ます", "YouTube/ゆーちゅーぶ", "YouTubeを見ます"),
        ("佐藤陽子さんです", "佐藤洋子/さとうようこ", "佐藤洋子さんです"),
        ("そのク\nバネテスの話", "Kubernetes/くばねてぃす", "そのKubernetes\nの話"),
        ("Githubです", "GitHub/ぎっとはぶ", "GitHubです"),
        ("フィグマ・ドッカー～です", "Figma/ふぃぐま,Docker/どっかー", "Figma・Docker～です"),
        ("車椅子で来ます", "車いす", "車いすで来ます"),
        ("Claudeコードです", "Claude/くろーど,Claude Code/くろーどこーど", "Claude Codeです"),
        ("クロードコードです", "Claude/くろーど,Claude Code/くろーどこーど", "Claude Codeです"),
        ("田中多郎さんです", "田中/たなか,田中太郎/たなかたろう", "田中太郎さんです"),
    ],
)
def test_the_term_itself_is_still_mended(text, terms, expected):
    assert glossary(terms).mend(text).text == expected


def test_no_change_leaves_a_part_of_a_word_behind():
    mended = glossary("ChatGPT/ちゃっとじーぴーてぃー").mend("チャットGTPに聞く")
    assert mended.text in ("チャットGTPに聞く", "ChatGPTに聞く")


def test_the_limit_counts_speech_and_not_times():
    words = [
        {"word": char, "start": 0.5, "end": 1.5, "note": "." * 10_000}
        for char in "クバネテスです。"
    ]
    heard = json.dumps({"segments": [{"text": "クバネテスです。", "words": words}] * 15})
    assert len(heard) > 1_000_000
    assert len(glossary("Kubernetes/くばねてぃす").mend(heard).changes) == 15


def test_among_many_people_even_a_name_of_the_same_sound_may_be_another_persons():
    surnames = ["鈴木", "高橋", "田中", "渡辺", "伊藤", "山本", "中村", "小林", "加藤", "吉田"]
    people = map(
        "".join, itertools.product(surnames, ["一郎", "健太", "花子", "美咲", "大輔", "直樹"])
    )
    index = kw.Index([*people, kw.Entry("佐藤洋子", "さとうようこ")])
    mended = index.mend("佐藤陽子さんとサトウヨウコさんです")
    assert mended.text == "佐藤陽子さんと佐藤洋子さんです"
    assert [match.doubt for match in mended.doubtful] == ["another name"]


@pytest.mark.parametrize("loop", ["ア" * 400, "はは" * 200, "w" * 400, "ぬるぽ" * 150])
def test_a_long_loop_prints_no_error_of_the_analysers(loop, capfd):
    assert glossary("Kubernetes/くばねてぃす").mend(loop).text == loop
    assert "ERROR" not in capfd.readouterr().err
