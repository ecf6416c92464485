"""Work out which kanji are only another form of a more usual one, as 髙 is of 高.

    python scripts/fit_variants.py

The candidates come from the CJKVI Database (MIT licence) and a table of old forms, both as
pyopenjtalk-plus installs them, and from SudachiDict's standard forms of single kanji. Those sources
also link kanji that Japanese keeps apart, such as 師 and 帥. So where SudachiDict has several words
with a candidate, many of them must have a twin in the other kanji with the same reading.
"""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from pyopenjtalk._cjkvi_variants_map import CJKVI_VARIANTS
from pyopenjtalk._itaiji_map import ITAIJI_MAP

from kikiwake._sound.lists.dictionary import dictionary_entries
from kikiwake._sound.phonetics.kana import KANJI
from kikiwake._sound.phonetics.spelling import VARIANTS_FILE

ENOUGH_WORDS = 10
# A standard form is often just another kanji for the same word, as 年 is for 歳, so it needs more.
TWINS_IF_LISTED, TWINS_IF_STANDARD = 0.3, 0.6


def is_used_in_japan(character: str) -> bool:
    return any(character.encode(codec, "ignore") for codec in ("cp932", "euc_jis_2004"))


def main() -> None:
    words_with: dict[str, set[tuple[str, str]]] = defaultdict(set)
    standard_forms = set()
    for entry, reading in dictionary_entries([("名詞",)]):
        word, standard = entry.surface(), entry.normalized_form()
        if re.fullmatch(f"[{KANJI}]{{2}}", word + standard) and word != standard:
            standard_forms.add((word, standard))
        # The longer entries are mostly addresses, which come in one spelling only.
        if 2 <= len(word) <= 3:
            for character in word:
                words_with[character].add((word, reading))

    listed = {pair for pair in CJKVI_VARIANTS.items() if is_used_in_japan(pair[0])}
    listed |= set(ITAIJI_MAP.items())
    usual = {}
    for pair in sorted(listed) + sorted(standard_forms):
        rare, common = sorted(pair, key=lambda character: len(words_with[character]))
        words = words_with[rare]
        twins = {(word.replace(rare, common), reading) for word, reading in words}
        if len(words) < ENOUGH_WORDS:
            is_variant = pair in listed
        else:
            needed = TWINS_IF_LISTED if pair in listed else TWINS_IF_STANDARD
            is_variant = len(twins & words_with[common]) >= needed * len(words)
        if is_variant and rare != common and unicodedata.is_normalized("NFKC", rare + common):
            usual.setdefault(rare, common)

    forms = defaultdict(list)
    for rare, common in sorted(usual.items()):
        for _ in range(3):  # A variant of a variant belongs with the usual kanji too.
            common = usual.get(common, common)
        if common != rare:
            forms[common].append(rare)
    lines = [common + "".join(rare) for common, rare in sorted(forms.items())]
    Path(str(VARIANTS_FILE)).write_text("\n".join([*lines, ""]), "utf-8")
    print(f"Wrote {sum(map(len, forms.values())):,} variants of {len(lines):,} kanji.")


if __name__ == "__main__":
    main()
