"""Bring the many ways of typing kana to one: full-width katakana, spelled by sound."""

import functools
import re
import unicodedata

_KANA = "ぁ-ゖァ-ヺ"
_WAVES = "~〜〰∼⁓"
_DASHES = "-‐‑‒–—―−─━"
_ORNAMENTS = "=☆★♪♫♬♩♡♥®©"
_SPOKEN_PUNCTUATION = "%&"

# Text copied from a PDF often has a radical in place of the kanji that looks the same. These are
# the kanji for U+2E81 to U+2EF3, which NFKC leaves alone, from Unicode 15.0's
# EquivalentUnifiedIdeograph.txt (© Unicode, Inc.). U+2E9A is not assigned.
_KANJI_OF_RADICALS = (
    "厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵\u2e9a旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶"
    "邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)

# NFKC would keep a spacing voicing mark from its kana, and turn ™ and Ⅲ into letters.
_BEFORE_NFKC = str.maketrans(
    {"゛": "\u3099", "゜": "\u309a", "™": "®", "℠": "®"}
    | {numeral: str(int(unicodedata.numeric(numeral))) for numeral in "ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫⅰⅱⅲⅳⅴⅵⅶⅷⅸⅹ"}
    | {chr(code): kanji for code, kanji in enumerate(_KANJI_OF_RADICALS, start=0x2E81)}
    # NFKC would give these two radicals the forms 戶 and 黑, which Japanese does not use.
    | {"\u2f3e": "戸", "\u2fca": "黒"}
)
_NEEDS_CARE = re.compile(f"[{''.join(map(chr, _BEFORE_NFKC))}]")
# Zero-width marks and variation selectors, which come along with pasted text, and the voicing
# marks that no kana has taken, as in あ゛.
_INVISIBLE = re.compile(
    "[\u00ad\u200b-\u200f\u2060\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef\u3099\u309a]"
)
# A character with the marks that combine with it, or a run of characters that NFKC leaves alone.
_MARKS = "\u0300-\u036f\u3099-\u309c\uff9e\uff9f"
_CLUSTER = re.compile(
    f"(?P<plain>[ -~、。{_KANA}ー一-鿿]+(?![{_MARKS}]))|.[{_MARKS}]{{0,8}}", re.DOTALL
)
_WAVE_AFTER_KANA = re.compile(f"(?<=[{_KANA}ー])[{_WAVES}]+")
# After ン, ッ or ー a dash joins two names (ジャン-ポール); before a digit it is a sign.
_DASH_AFTER_VOWEL = re.compile(rf"(?<=[{_KANA}])(?<![んンっッ])[{_DASHES}]++(?!\d)")
_ITERATED = re.compile(f"([{_KANA}])([ゃゅょャュョ]?)([ゝゞヽヾ]+)")

_KATAKANA = {chr(code): chr(code + 0x60) for code in range(ord("ぁ"), ord("ゖ") + 1)}
_HIRAGANA = str.maketrans({katakana: hiragana for hiragana, katakana in _KATAKANA.items()})
_SAME_SOUND = {
    **dict(zip("ヰヱヲヂヅヵヶ", "イエオジズカケ", strict=True)),
    **dict(
        zip("ㇰㇱㇲㇳㇴㇵㇶㇷㇸㇹㇺㇻㇼㇽㇾㇿ", "クシストヌハヒフヘホムラリルレロ", strict=True)
    ),
    **{"ヷ": "ヴァ", "ヸ": "ヴィ", "ヹ": "ヴェ", "ヺ": "ヴォ"},
}
# One table does both steps, since every word of a list passes through it.
_FOLD = str.maketrans(
    _SAME_SOUND | {hiragana: _SAME_SOUND.get(kana, kana) for hiragana, kana in _KATAKANA.items()}
)

FOLDED_KANA = "".join(
    char for char in map(chr, range(ord("ァ"), ord("ヴ") + 1)) if char not in _SAME_SOUND
)
_ALL_KANA = re.compile(f"[{FOLDED_KANA}ー]+")

KANJI = "々〆〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_ANY_KANJI = re.compile(f"[{KANJI}]")

SMALL_KANA, LARGE_KANA = "ァィゥェォッャュョヮ", "アイウエオツヤユヨワ"
_TO_LARGE = dict(zip(SMALL_KANA, LARGE_KANA, strict=True))
_TO_LARGE_KATAKANA = str.maketrans(
    _TO_LARGE | {hiragana: _TO_LARGE.get(kana, kana) for hiragana, kana in _KATAKANA.items()}
)


def tidy(text: str) -> str:
    """Settle width, radicals, voicing marks, long-vowel look-alikes and iteration marks."""
    return _ITERATED.sub(_write_out_iteration, _settle_long_vowels(_settle_width(text)))


def tidy_with_offsets(text: str) -> tuple[str, list[int]]:
    """Tidy `text`, and tell for each character of the result where in `text` it came from.

    Characters that came from the same one, as the four of ㍿ do, share its offset.
    """
    pieces: list[str] = []
    offsets: list[int] = []
    for cluster in _CLUSTER.finditer(text):
        if cluster["plain"]:
            pieces.append(cluster[0])
            offsets.extend(range(*cluster.span()))
        else:
            pieces.append(_settle_width(cluster[0]))
            offsets.extend([cluster.start()] * len(pieces[-1]))
    settled = _settle_long_vowels("".join(pieces))

    # The mark of しゃゝ is written out as two characters, and both take its offset.
    repeats = [1] * len(settled)
    for match in _ITERATED.finditer(settled):
        for mark in range(*match.span(3)):
            repeats[mark] += len(match[2])
    offsets = [offset for offset, n in zip(offsets, repeats, strict=True) for _ in range(n)]
    return _ITERATED.sub(_write_out_iteration, settled), offsets


def _settle_width(text: str) -> str:
    text = _NEEDS_CARE.sub(lambda char: char[0].translate(_BEFORE_NFKC), text)
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def _settle_long_vowels(text: str) -> str:
    for look_alike in (_WAVE_AFTER_KANA, _DASH_AFTER_VOWEL):
        text = look_alike.sub(lambda match: "ー" * len(match[0]), text)
    return text


def _write_out_iteration(match: re.Match[str]) -> str:
    kana, small, marks = match.groups()
    unvoiced = unicodedata.normalize("NFD", kana)[0]
    # A kana that has no voiced form, as in あゞ, is repeated as it is.
    voiced = unicodedata.normalize("NFC", unvoiced + "\u3099")[0]
    return kana + small + "".join((voiced if m in "ゞヾ" else unvoiced) + small for m in marks)


def fold(text: str) -> str:
    """Hiragana to katakana, and letters that sound the same to one of them."""
    return text.translate(_FOLD)


def to_hiragana(text: str) -> str:
    return text.translate(_HIRAGANA)


def in_large_katakana(text: str) -> str:
    """As a bank writes kana. Each letter keeps its place."""
    return text.translate(_TO_LARGE_KATAKANA)


def has_kanji(text: str) -> bool:
    return _ANY_KANJI.search(text) is not None


def is_kana(text: str) -> bool:
    """Whether tidied `text` is one or more kana and nothing else."""
    return _ALL_KANA.fullmatch(fold(text)) is not None


@functools.lru_cache(maxsize=4096)
def is_silent(char: str) -> bool:
    """Whether `char` only separates or decorates words."""
    category = unicodedata.category(char)
    if category.startswith("P"):
        return char not in _SPOKEN_PUNCTUATION
    return char.isspace() or category == "Cf" or char in _WAVES + _DASHES + _ORNAMENTS
