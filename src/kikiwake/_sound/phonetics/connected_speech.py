"""From the sounds of English words to the katakana that a Japanese listener hears in them.

The sounds are written as in `pronunciations.py`, with a space between words. A manner of speaking
is a list of rules, each of which rewrites the whole line.
"""

import re

_VOWELS = "ɑæʌəɚɛɪiɔʊuEOIAYaeo"
_CONSONANTS = "pbtdkgfvθðszʃʒCJhmnŋlrwjɾ"
_V, _C = f"[{_VOWELS}]", f"[{_CONSONANTS}]"
# What follows a consonant that has no vowel of its own.
_CLOSED = f"(?![ˈ{_VOWELS}])"

Rules = list[tuple[str, str]]

_LINKED: Rules = [
    ("t j(?=ˈ?[uʊəɚɑ])", " C"),  # got you
    ("d j(?=ˈ?[uʊəɚɑ])", " J"),  # did you
    (f"ɚ(?= ?ˈ?{_V})", "ər"),  # over it
    (f"({_C}) (?=ˈ?{_V})", r" \1"),  # come on
    (rf"({_C}) (?=\1)", " "),  # some more
]
# This comes before linking, after which "get it" would look like "a tip".
_FLAPPED: Rules = [(f"({_V}r?)[td](?= ˈ?{_V}|{_V})", r"\1ɾ")]
_SWALLOWED: Rules = [
    (f"əl{_CLOSED}", "o"),  # little
    (f"(?<=[ɔOuʊ])l{_CLOSED}", ""),  # all
    (f"l{_CLOSED}", "u"),  # milk
    (f"[pbtdkg](?![ˈ{_VOWELS}rlwjs])|v{_CLOSED}", ""),  # good night, give me
]
_HELD: Rules = [
    ("ˈ([iuɔ])(?!r)", r"ˈ\1ー"),  # see
    (f"(?<={_V})[td](?= {_C})|(?<=n)[td]{_CLOSED}", ""),  # let go, and then
    ("(?<=[æɛɪʌɑʊ])(?=[ptkC]$)", "ッ"),  # up
]
_CLIPPED: Rules = [
    (f"(?<=[pbkgfθtd])[rl](?=ˈ?{_V})|r{_CLOSED}", ""),  # please, more
    ("[IAɚ]|(?<=wˈ)ɔ", "a"),  # my, out, her, water
    ("[Eɪ]", "e"),  # day, it
    ("O", "o"),  # go
]
# The a of "cat" is near エ, and Japanese words have チ and ツ where English has "tea" and "two".
_AS_JAPANESE: Rules = [("æ", "e"), ("t(?=ˈ?[iɪu])", "ts")]

MANNERS = [
    [*_FLAPPED, *_LINKED, *_SWALLOWED, *_AS_JAPANESE],  # Casual
    [*_FLAPPED, *_LINKED, *_SWALLOWED, *_CLIPPED],  # Quick
    [*_FLAPPED, *_LINKED, *_HELD],  # Slow
    [*_LINKED, *_HELD],  # Careful
]

# Each row has the morae with a, i, u, e and o, and then the consonant by itself.
_ROWS = {
    "": "ア イ ウ エ オ _",
    "p": "パ ピ プ ペ ポ プ",
    "b v": "バ ビ ブ ベ ボ ブ",
    "t": "タ ティ トゥ テ ト ト",
    "ts": "ツァ チ ツ ツェ ツォ ツ",
    "d": "ダ ディ ドゥ デ ド ド",
    "ð": "ダ ディ ズ デ ド ズ",
    "k": "カ キ ク ケ コ ク",
    "g": "ガ ギ グ ゲ ゴ グ",
    "f": "ファ フィ フ フェ フォ フ",
    "s θ": "サ シ ス セ ソ ス",
    "z dz": "ザ ジ ズ ゼ ゾ ズ",
    "ʃ": "シャ シ シュ シェ ショ シュ",
    "C": "チャ チ チュ チェ チョ チ",
    "J ʒ": "ジャ ジ ジュ ジェ ジョ ジ",
    "h": "ハ ヒ フ ヘ ホ フ",
    "m": "マ ミ ム メ モ ン",
    "n ŋ": "ナ ニ ヌ ネ ノ ン",
    "l r ɾ": "ラ リ ル レ ロ ル",
    "w": "ワ ウィ ウ ウェ ウォ ウ",
    "j": "ヤ イ ユ イェ ヨ イ",
    **{
        f"{consonant}j": f"{kana}ャ {kana} {kana}ュ {kana}ェ {kana}ョ {kana}"
        for consonant, kana in zip("pbvkghmn", "ピビビキギヒミニ", strict=True)
    },
}
_MORAE = {onset: row.split() for onsets, row in _ROWS.items() for onset in onsets.split(" ")}
# A vowel is one of Japanese, and may have a tail.
_HEARD_VOWELS = {
    **{"ɑ": "a", "æ": "a", "ʌ": "a", "ə": "a", "ɚ": "aー", "ɛ": "e", "ɪ": "i", "ɔ": "o", "ʊ": "u"},
    **{"E": "eー", "O": "oー", "I": "aイ", "A": "aウ", "Y": "oイ"},
}
_ONSETS = "|".join(sorted(_MORAE, key=len, reverse=True))
_SYLLABLE = re.compile(f"({_ONSETS})(?:ˈ?({_V}))?")


def hear(sounds: str, manner: Rules) -> str:
    """The katakana for `sounds`. Spaces, and any katakana among the sounds, stay as they are."""
    for pattern, replacement in manner:
        sounds = re.sub(pattern, replacement, sounds)
    kana = _SYLLABLE.sub(_in_kana, re.sub(f"(?<={_V})r{_CLOSED}", "ー", sounds))
    return kana.replace("ーー", "ー")


def _in_kana(syllable: re.Match[str]) -> str:
    onset, vowel = syllable.groups()
    if not vowel:
        return _MORAE[onset][-1] if onset else ""
    heard = _HEARD_VOWELS.get(vowel, vowel)
    return _MORAE[onset]["aiueo".index(heard[0])] + heard[1:]
