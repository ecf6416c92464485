"""Finding the options that an answer to a multiple-choice question chooses.

A label is chosen in one of three ways, and only the strongest way that the answer uses counts:

3. It is stated: "The answer is B".
2. It is a verdict: "B is correct", "So B".
1. It is put forward: "B", "B) Paris", "It is B".

Any other mention only discusses an option, as does a walk through the options. To come back to one
at the end is a verdict. A denied label is never chosen, and a correction replaces what came before.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import regex

from kikiwake._measure.metrics.statements import (
    ALTERNATIVE,
    CORRECTION,
    DOUBT,
    GIVES_UP,
    LEAD_IN,
    NEGATION,
)
from kikiwake._measure.metrics.tokens import plain_characters

_DISCUSSED, _PUT_FORWARD, _VERDICT, _STATED = range(4)
_pattern = functools.partial(regex.compile, flags=regex.IGNORECASE)

_MARKUP = regex.compile(r"[*_`$]|\\(?:text|math)[a-z]*+|\\[()\[\]]")
# This "A:" is the partner of "Q:", unless a "B:" follows.
_SPEAKER = regex.compile(r"(?s)^(?:Q: .*?\n)?A:\s(?!.*\bB: )")
_NOUN = r"(?:(?i:options?|choices?|letter) |選択肢 ?)?"
_OPENING, _CLOSING = r"[(\[{「『【\"'“]{0,3}", r"[)\]}」』】\"'”]{0,3}"
# A label is not part of "U.S.A.", "B-cell", "C++", "°C", "I'm", "3.5" or "E = mc^2".
_IN_WORD = r"[\p{Latin}\p{Katakana}ー\d]"
_NOT_AFTER = rf"(?<!{_IN_WORD}|[°^]|{_IN_WORD}['.]|\p{{Ll}}-)"
_NOT_BEFORE = rf"(?!{_IN_WORD}|[+#^]| ?=|['.]{_IN_WORD}|-\p{{Ll}})"
# Before a word, A and I are English, unless the word is one that follows a label.
_ENGLISH = r"[AaIi] (?!(?:is|are|was|or|and|nor|but|because|since|as|seems|looks|fits)\b)\p{Ll}"
_INITIAL = r"(?<=\. )[A-Z]\. \p{Ll}"  # As in "C. E. coli".

_CLAUSE_END = _pattern(
    r"[.!?;,。、]|(?<!:\s*)\n|\b(?:and|because|since|so|(?<!all |any\w* ?\w* |every\w* ?\w* )but)\b"
)
_STATES = _pattern(
    rf"(?r)(?<!(?:wrong|incorrect|other|不|错误的?) ?)(?:{LEAD_IN}|\\boxed ?|#### ?|選択肢は"
    r"|\b(?:option|choice)s? (?:is|are):? |\bI(?: would|'d|'ll)? (?:choose|pick|select|go with) )"
)
_CONCLUDES = _pattern(
    r"(?r)(?:\b(?:so|therefore|thus|hence|leaves|leaving)\b|よって|したがって|ので|から)"
    r"[,、 ]*(?:it(?:'s| is| must be) )?"
)
_IS_RIGHT = _pattern(
    r" (?:is|are|seems)(?: both| also)? (?:the )?"
    r"(?:(?:most )?(?:correct|right|best|true|answers?)|most (?:accurate|appropriate)"
    r"|most likely(?= (?:answer|option|choice|cause|diagnosis)|[.,\n]|$))\b"
    r"| fits\b|[がはも](?:最も)?(?:正解|正し|答え|適切|妥当)(?!.{0,4}(?:ない|ません))|を選"
    r"|[^\n]{0,80}[-—:] correct\.?(?:\n|$)"
)
_PUTS_FORWARD = _pattern(
    r"(?r)(?:^|[.!?;:,\n。、は→]|ではなく|\s-|\b(?:is|are|be|it's|think|say|guess|choose|pick|select"
    rf"|with|probably|definitely|clearly|both|matches|corresponds to)"
    rf"|{ALTERNATIVE}|{CORRECTION}|\bbut|\band)\s*"
)
_ENDS_CLAUSE = _pattern(r" ?(?:$|[.!;:,\n。、(<]|[-—] |です|でしょう|だ|か|(?:because|since|as)\b)")
_HEADING = regex.compile(r"(?<=[\]】])|(?<=\))(?! (?:is|are)\b)|[.:] \P{Ll}|(?<=^\w) \p{Lu}")
_WRONG = (
    rf"{NEGATION}|\b(?:wrong|incorrect|false|unlikely|eliminat\w+|rul\w+ out|reject\w*|avoid)\b"
)
_DENIED_BEFORE = _pattern(rf"{_WRONG}|{DOUBT}|\b(?:least|worst)\b|不正解|誤|間違")
# "The false statement is B" answers a negative question. "The wrong answer is B" may not.
_DESCRIBES = _pattern(
    r"\s*the (?!.*(?:answer|option|choice|worst|eliminat|rul\w+ out|reject|avoid))"
    r".* (?:is|are):?\s*"
    r"|(?!.*不正解).*(?:の|記述)は ?"
)
_DENIED_AFTER = _pattern(
    r"\? no\b|以外|(?:では|じゃ|でも)(?:な|あり)"
    r"|(?:だと|と)?は[^、。\n]{0,12}(?:ない|ません|誤|違|不正解)"
    rf"| (?:is|are|was|can|could|would|does)(?: \w+)? ?(?:{_WRONG}|too )"
)
_CALLED_WRONG = _pattern(
    r"(?:[^.,;\n]{0,80} (?:is|are))?\W{0,4}(?:wrong|incorrect|no)\b(?! \w)"
    rf"|\.?[^.,;\n]{{0,80}}[-—:] (?:wrong|incorrect)\b(?! \w)|\W{{0,4}}(?:{GIVES_UP})"
)
_STARTS_LINE = regex.compile(r"(?r)(?:^|\n)[-•#>\d. ]{0,8}")
_STARTS_WALK = _pattern(
    r"(?r)\b(?:(?:let's|let us|let me|I'll|I will|we)(?: \w+){0,2} (?:analy[sz]e|check|consider"
    r"|evaluate|examine|review|look at|go through)"
    r"|each (?:option|choice)|options(?=[\w ]{0,40}:))\b"
    r"[\w ]{0,40}(?<! is| are| be)[.:]?[-•#\s]*|各選択肢\w{0,20}[。:][-•#\s]*"
)
_OFFERS_ANOTHER = _pattern(rf"(?r){ALTERNATIVE}(?: even| it's| it is)?,? ?")
_ADDS_ANOTHER = _pattern(r"(?r)\b(?:and|also|as well as) ")
_OBJECTS = _pattern(r"(?r)\bbut ")
_DOUBT, _CORRECTION = _pattern(DOUBT), _pattern(CORRECTION)
_FINAL = _pattern(r"\b(?:final|so|therefore|thus|but|however|boxed)\b|最終|よって|したがって")
_EITHER = _pattern(r"\bor\b|[/か]|または")


class Chosen(NamedTuple):
    """`is_hedged` tells "B or C" from "B and C"."""

    labels: list[str]
    is_hedged: bool = False


def chosen_labels(answer: str, labels: tuple[str, ...]) -> Chosen:
    """The labels that the answer chooses, each once."""
    text = regex.sub(r"[^\S\n]+", " ", _MARKUP.sub("", plain_characters(answer))).strip()
    text = _SPEAKER.sub("", text)
    label, _ = _patterns(labels)
    chosen: dict[str, None] = {}
    strongest, is_hedged = _PUT_FORWARD, False
    for before, found, named, strength in _mentions(text, labels):
        if strength == _DISCUSSED:
            continue
        is_either = bool(_EITHER.search(label.sub("", found[0])))
        if chosen and _OFFERS_ANOTHER.match(before):
            is_hedged = True
        elif (
            strength > strongest
            or _CORRECTION.search(before)
            or (strength == _STATED and _FINAL.search(before))
        ):
            chosen, strongest, is_hedged = {}, strength, False
        elif strength == _VERDICT < strongest and _OBJECTS.match(before):
            is_hedged = True
        elif strength < strongest and not _ADDS_ANOTHER.match(before):
            continue
        elif strength == _STATED and named.keys() != chosen.keys():
            is_hedged = True
        chosen |= named
        is_hedged |= is_either
    return Chosen(list(chosen), is_hedged and len(chosen) > 1)


def _mentions(
    text: str, labels: tuple[str, ...]
) -> Iterator[tuple[str, regex.Match[str], dict[str, None], int]]:
    """Each mention, with the text before it, its labels and how strongly it chooses them."""
    label, mention = _patterns(labels)
    mentions = list(mention.finditer(text))
    listed: set[str] = set()
    is_walk, position = False, 0
    for found in mentions:
        before, position = text[position : found.start()][-200:], found.end()
        named = dict.fromkeys(n for part in label.findall(found[0]) for n in spelt(part, labels))
        strength = _strength(before, found, is_word=any(len(name) > 1 for name in named))
        has_text = _HEADING.match(text, position)
        is_item = bool(has_text and _STARTS_LINE.match(before))
        starts_walk = bool(has_text and _STARTS_WALK.match(before))
        is_walk |= starts_walk or (is_item and strength == _DISCUSSED)
        if strength == _PUT_FORWARD:
            comes_back = len(listed) > 1 and named.keys() <= listed and found is mentions[-1]
            is_offered, is_new_line = _PUTS_FORWARD.match(before), "\n" in before
            if comes_back and is_offered and is_new_line and not starts_walk:
                strength = _VERDICT
            elif starts_walk or (is_walk and (is_item or not (is_offered or is_new_line))):
                strength = _DISCUSSED
        if is_item:
            listed.update(named)
        yield before, found, named, strength


def _strength(before: str, mention: regex.Match[str], is_word: bool) -> int:
    text, end = mention.string, mention.end()
    clause = _CLAUSE_END.split(before)[-1]
    if _DENIED_AFTER.match(text, end) or _DOUBT.search(clause):
        return _DISCUSSED
    if (stated := _STATES.match(before)) and not _DENIED_BEFORE.search(clause[-len(stated[0]) :]):
        return _STATED
    is_denied = _DENIED_BEFORE.search(clause) and not _DESCRIBES.fullmatch(clause)
    if is_denied or _CALLED_WRONG.match(text, end):
        return _DISCUSSED
    ends_clause = _ENDS_CLAUSE.match(text, end)
    if _IS_RIGHT.match(text, end) or (ends_clause and _CONCLUDES.match(before)):
        return _VERDICT
    if is_word or _HEADING.match(text, end) or (ends_clause and _PUTS_FORWARD.match(before)):
        return _PUT_FORWARD
    return _DISCUSSED


def spelt(text: str, labels: tuple[str, ...]) -> list[str]:
    """The labels that the whole text is, as in "(b)", "B, C" or "BC". Empty if it is more."""
    by_name = {plain_characters(label).casefold(): label for label in labels}
    text = plain_characters(text).casefold().strip()
    if (bare := text.strip("()[]「」.: ")) in by_name:
        return [by_name[bare]]
    parts = [part.strip("()[]「」.: ") for part in regex.split(r"[,、;&・と]|\band\b", text)]
    if len(parts) == 1:
        parts = bare.split()
    # Letters that run together are labels only in their order, or else "bad" would be three.
    if len(parts) == 1 and bare.isalpha() and list(bare) == sorted(set(bare)):
        parts = list(bare)
    parts = [part for part in parts if part]
    return [by_name[part] for part in parts] if set(parts) <= by_name.keys() else []


@functools.lru_cache(maxsize=64)
def _patterns(labels: tuple[str, ...]) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """The pattern of one label, and that of a mention: a label or a list of them."""
    names = sorted(map(plain_characters, labels), key=len, reverse=True)
    capitals = "".join(f"{name}?" for name in sorted(names) if regex.fullmatch("[A-Z]", name))
    any_name = f"(?i:{'|'.join(map(regex.escape, names))})|(?=[A-Z]{{2}}){capitals}"
    label = rf"{_NOT_AFTER}(?!{_ENGLISH}|{_INITIAL})(?:{any_name}){_NOT_BEFORE}"
    one = rf"{_NOUN}{_OPENING}{label}{_CLOSING}"
    # Across the end of a sentence, a list goes on only with a label that stands by itself.
    joint = (
        r",? (?:and/or|n?or|and|&) | ?(?:[,、・&/とやか]|または) ?|(?<![)\]]) | (?=[(\[])"
        rf"|\.?\s(?={one}(?:\.?(?:\n|$)|\. {one}))"
    )
    return regex.compile(label), regex.compile(rf"{one}(?:(?:{joint}){one})*+")
