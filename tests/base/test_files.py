import pytest

from kikiwake._base.errors import InputError
from kikiwake._base.files import decode

TEXT = "橋本の足音\r\n郡山へ行きます\nさようなら\r"


@pytest.mark.parametrize(
    ("mark", "encoding", "named"),
    [
        ("", "utf-8", None),
        ("\ufeff", "utf-8", None),
        ("\ufeff", "utf-8", "utf-8-sig"),
        ("", "utf-8", "utf-8-sig"),
        ("\ufeff", "utf-16-le", None),
        ("\ufeff", "utf-16-be", None),
        ("\ufeff", "utf-32-be", "UTF-32"),
        ("", "cp932", None),
        ("", "euc_jp", None),
    ],
)
def test_text_is_written_back_as_it_was_saved(mark, encoding, named):
    data = (mark + TEXT).encode(encoding)
    decoded = decode(data, "a.txt", named)
    assert (decoded.text, decoded.encoding) == (TEXT, encoding)
    assert decoded.encode(decoded.text) == data


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp"])
@pytest.mark.parametrize(
    "text",
    ["大坪\n吉田\n和田\n", "神農\n須本\n木塚\n", "word\n" * 50_000 + "橋本の足音\n"],
    ids=["three names", "three rare names", "Japanese far down"],
)
def test_a_few_japanese_words_show_the_encoding(text, encoding):
    assert decode(text.encode(encoding), "a.txt")[:2] == (text, encoding)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("café,crème\nnaïve,Zürich\n".encode("cp1252"), "looks like windows-1252.*--encoding"),
        (TEXT.encode("cp932") + b"\x8b", "is not UTF-8, UTF-16, CP932 or EUC-JP text"),
    ],
)
def test_other_bytes_are_refused_with_the_flag_to_give(data, cause):
    with pytest.raises(InputError, match=cause):
        decode(data, "a.txt")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("ﾔﾏﾀﾞ ﾀﾛｳ\nｽｽﾞｷ ﾊﾅｺ\n" * 2000, "euc_jp"),
        ("word,reading\n古市,ﾌﾙｲﾁ\n", "euc_jp"),
    ],
    ids=["a long list", "beside kanji"],
)
def test_half_width_kana_that_may_be_kanji_need_their_encoding(text, encoding):
    data = text.encode(encoding)
    with pytest.raises(InputError, match=r"in EUC-JP or in CP932.*--encoding"):
        decode(data, "a.txt")
    assert decode(data, "a.txt", encoding).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
@pytest.mark.parametrize("text", ["ﾔﾏﾀﾞ ﾀﾛｳ\n", "ｶ)ｱｵﾊﾞｼﾖｳｼﾞ\nｻﾄｳ ｼﾞﾛｳ\n", "山田,ﾔﾏﾀﾞ\n", "鹿児島\n"])
def test_small_lists_of_bank_kana_and_their_like_open(text, encoding):
    assert decode(text.encode(encoding), "a.txt")[:2] == (text, encoding)
