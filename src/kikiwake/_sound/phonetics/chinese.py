"""Tell a line of Chinese from Japanese that is all kanji, such as a name, an idiom or a sutra.

A line with no kana is Chinese if it has a character or a turn of grammar that Japanese lacks.
In doubt it is Japanese, so a line such as 海闊天空 is not found out.
"""

import re

from kikiwake._sound.phonetics.kana import KANJI, fold
from kikiwake._sound.phonetics.spelling import in_usual_kanji

_KANA = re.compile("[ァ-ヺ]")
_KANJI = re.compile(f"[{KANJI}]")
_GRAMMAR = re.compile(
    "[你妳您她們嗎呢吧啊喔]"  # Pronouns and particles
    "|[什甚怎那多這]麼|這[個是樣裡裏一些種次]|那[個樣裡裏些]|很[多好久想美遠]"
    "|我[的是在也都就想要會還只不沒愛]"  # A pronoun, and what follows it
    "|(?<![排利自])[他誰][的是也都就會還]"
    "|[給對讓跟問陪著]我"  # A verb or a preposition, and then "me"
    "|沒有|[就還只都也不]是(?![非正])|不[會想]|再見|[忘走來哭睡累醉變]了"
)


def is_chinese(text: str) -> bool:
    """Whether a line is Chinese, in simplified or traditional characters."""
    if _KANA.search(fold(text)):
        return False
    return bool(_GRAMMAR.search(text)) or any(map(_is_simplified, _KANJI.findall(text)))


def _is_simplified(character: str) -> bool:
    """Whether China's basic character set has it, and Japan's has it in no form."""
    in_japanese = (character + in_usual_kanji(character)).encode("cp932", errors="ignore")
    return not in_japanese and bool(character.encode("gb2312", errors="ignore"))
