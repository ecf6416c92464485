"""A line as it is sung: its morae, its phrases and breaks, and the way back to its text.

A slash does not change how a line is read, and one between digits, as in 12/25, is no cut. A slash
at the very end keeps the whole line as one stretch.
"""

import bisect
import functools
import itertools
import re
from collections.abc import Iterator

from kikiwake._sound.documents.editing import Edit, edited
from kikiwake._sound.parody.english import as_heard, is_latin, runs_on
from kikiwake._sound.phonetics.chinese import is_chinese
from kikiwake._sound.phonetics.kana import KANJI, fold, has_kanji, is_silent, tidy, to_hiragana
from kikiwake._sound.phonetics.passages import Token, cut_points, read_passage
from kikiwake._sound.phonetics.reading import MAX_MORAE
from kikiwake._sound.phonetics.ruby import parentheses_as_ruby, without_ruby
from kikiwake._sound.phonetics.slashes import morae_before, without_slashes
from kikiwake._sound.phonetics.sounds import split_morae

# A line such as [Verse 1] or 【サビ】 names a part of the song, and is not sung. Nor is a credit,
# or a karaoke file's setting.
_HEADING = re.compile(r"\[[^][]*\]|【[^【】]*】|(?:作詞|作曲|編曲|[歌唄]) *:.*|@\w+ *=.*")
# The usual names of a song's parts. Other words before a colon may well be sung.
_PART = (
    r"(?:\d番?\s?)?(?:[A-DＡ-Ｄ]['’]?\s?(?:メロ|ﾒﾛ)|(?:大|落ち|ラス|ラスト|頭)?(?:サビ|ｻﾋﾞ)|\d番|[前間後]奏"
    r"|イントロ|アウトロ|ブリッジ|コーラス|ラップ|verse|(?:pre-?|post-?)?chorus|bridge|hook|refrain"
    r"|intro|outro|interlude)\s?\d?"
)
_LABEL = re.compile(
    rf"\s*(?:{_PART}\s*[:：]|[(（\[［【<＜〈]{_PART}[)）\]］】>＞〉]\s*[:：]?)\s*", re.IGNORECASE
)
_TIMES_TO_REPEAT = re.compile(r"(?:[(（] *[×xX✕] *\d+ *[)）]|[×✕] *\d+)\s*$")
_JAPANESE = re.compile(f"[ぁ-ゖァ-ヺ{KANJI}]")
# These join the parts of a name or draw a word out, and any other silent mark is a break.
_NO_BREAK = re.compile("[・･=＝'’~〜～-]*")


class SungLine:
    """A position is a number of morae: 0 is the start of the line and `len(morae)` its end.

    An offset is a place in `bare`, which is the text without its slashes. `cuts` are the positions
    of those slashes, with both ends of the line, or else empty. `breaks` are the positions of the
    writer's spaces and punctuation.
    """

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, tokens
        self.bare, self._slashes = without_slashes(text)
        self.with_ruby = parentheses_as_ruby(self.bare)
        self.morae: list[str] = []
        self.phrase_starts: set[int] = set()
        self.breaks: set[int] = set()
        self.unreadable: dict[int, tuple[int, int]] = {}  # The offsets, by position.
        self.words: list[Token] = []
        self.word_positions: list[int] = []
        for token in tokens:
            position = len(self.morae)
            if token.kind == "word":
                if self.words and self._is_a_break(self.words[-1], token):
                    self.breaks.add(position)
                self.words.append(token)
                self.word_positions.append(position)
                self.morae += split_morae(token.reading)
                if token.starts_phrase:
                    self.phrase_starts.add(position)
            elif token.kind == "unreadable":
                start, _ = self.unreadable.get(position, (token.start, None))
                self.unreadable[position] = start, token.end
        self.reading = "".join(self.morae)
        self.cuts = {self._position_of(offset) for offset in self._slashes}
        if self.cuts:
            self.cuts |= {0, len(self.morae), *self.unreadable}

    def _is_a_break(self, before: Token, after: Token) -> bool:
        is_joined = _NO_BREAK.fullmatch(self.bare, before.end, after.start)
        return not is_joined and not runs_on(self.with_ruby, before, after)

    @functools.cached_property
    def sound(self) -> tuple[str, tuple[int, ...], frozenset[int]]:
        """Lines that share this are repeats of one line, however they are written."""
        unread = [position for position in self.unreadable if 0 < position < len(self.morae)]
        return self.reading, tuple(unread), frozenset(self.cuts)

    @functools.cached_property
    def is_english(self) -> bool:
        has_latin = any(is_latin(self.with_ruby, word) for word in self.words)
        label = _LABEL.match(self.with_ruby)
        sung = self.with_ruby[label.end() if label else 0 :]
        return has_latin and not _JAPANESE.search(tidy(without_ruby(sung)))

    def can_cut(self, position: int) -> bool:
        if self.cuts:
            return position in self.cuts
        return position == len(self.morae) or self.morae[position] != "ー"

    def is_a_stretch(self, start: int, end: int) -> bool:
        """Whether one word could stand for these morae, if it were let cross a break."""
        if not 0 <= start < end <= min(len(self.morae), start + MAX_MORAE):
            return False
        is_divided = any(start < position < end for position in (*self.unreadable, *self.cuts))
        return self.can_cut(start) and self.can_cut(end) and not is_divided

    def stops_at(self, position: int) -> bool:
        """Whether no word may go on past this position. Slashes overrule the breaks."""
        return position in (self.cuts or self.breaks) or position in self.unreadable

    def stretches(self, longest: int) -> Iterator[tuple[int, int]]:
        """Those that a locked word may stand for, which is free to cross a break."""
        for start in filter(self.can_cut, range(len(self.morae))):
            for end in range(start + 1, min(start + longest, len(self.morae)) + 1):
                if self.can_cut(end):
                    yield start, end
                if end in self.cuts or end in self.unreadable:
                    break

    def position_at(self, offset_in_text: int) -> int:
        """The position of a place in `text`, which may have slashes."""
        return self._position_of(len(without_slashes(self.text[:offset_in_text])[0]))

    def _position_of(self, offset: int) -> int:
        later = bisect.bisect_left(self._known, offset, key=lambda known: known[1])
        (start, start_offset), (end, end_offset) = (
            self._known[max(later - 1, 0)],
            self._known[later],
        )
        word = self._word_at(start) if start < end else None
        position = end
        if word and offset < min(end_offset, word.end):
            written = self.with_ruby[start_offset : min(end_offset, word.end)]
            position = start + morae_before(offset - start_offset, written, self.morae[start:end])
        while self.morae[position : position + 1] == ["ー"]:
            position += 1
        return position

    def with_its_slashes(self, edits: list[Edit]) -> str:
        """The text after these edits of `bare`. A slash inside one of them is dropped."""
        kept = [at for at in self._slashes if not any(it.start < at < it.end for it in edits)]
        return edited(self.bare, [*edits, *(Edit(at, at, "/") for at in kept)])

    def _word_at(self, position: int) -> Token:
        return self.words[bisect.bisect(self.word_positions, position) - 1]

    def _is_inside_english(self, position: int) -> bool:
        return self.offsets[position] is None and is_latin(self.with_ruby, self._word_at(position))

    def written(self, start: int, end: int) -> str:
        """The text between two positions. A part of a kanji word is given in kana.

        A part of an English word is given as the whole word.
        """
        while self._is_inside_english(start):
            start -= 1
        while self._is_inside_english(end):
            end += 1
        known = [at for at in range(start, end + 1) if self.offsets[at] is not None]
        if len(known) < 2:
            return self._in_kana(start, end)
        first, last = known[0], known[-1]
        from_offset, to_offset = self.offsets[first], self.offsets[last]
        if last in self.unreadable:
            to_offset = self.unreadable[last][0]
        if first == 0 and first not in self.unreadable:
            from_offset = 0
        middle = self.bare[from_offset:to_offset]
        return self._in_kana(start, first) + middle + self._in_kana(last, end)

    def written_unreadable(self, position: int) -> str:
        """What cannot be read at a position, with the punctuation up to the next word."""
        start = self.unreadable[position][0] if position > 0 else 0
        return self.bare[start : self.offsets[position]]

    def shown(self, start: int, end: int) -> str:
        """The text between two positions, less its ruby."""
        return without_ruby(parentheses_as_ruby(self.written(start, end)))

    def places_of(self, text: str) -> Iterator[tuple[int, int]]:
        """The stretches that are shown as `text`, whatever their ruby, case and punctuation."""
        wanted = _letters_of(text)
        if wanted not in self._all_pieces:
            return
        cuts, pieces = [position for position, _ in self._known], self._pieces
        for first in range(len(pieces)):
            last, found = first, ""
            while last < len(pieces) and len(found) < len(wanted):
                found += pieces[last]
                last += 1
            if wanted and found == wanted:
                yield cuts[first], cuts[last]

    def places_of_reading(self, reading: str) -> Iterator[tuple[int, int]]:
        if _letters_of(reading) not in self.reading:
            return
        wanted = split_morae(_letters_of(reading))
        for start in range(len(self.morae)):
            if self.morae[start : start + len(wanted)] == wanted:
                yield start, start + len(wanted)

    @functools.cached_property
    def offsets(self) -> list[int | None]:
        """For each position, where its mora starts in the text, if that can be told."""
        offsets = [point for word in self.words for point in cut_points(self.with_ruby, word)]
        return [*offsets, len(self.bare)]

    @functools.cached_property
    def _known(self) -> list[tuple[int, int]]:
        """The positions whose offsets can be told, with those offsets."""
        return [(at, offset) for at, offset in enumerate(self.offsets) if offset is not None]

    @functools.cached_property
    def _pieces(self) -> list[str]:
        positions = (position for position, _ in self._known)
        return [_letters_of(self.written(*ends)) for ends in itertools.pairwise(positions)]

    @functools.cached_property
    def _all_pieces(self) -> str:
        return "".join(self._pieces)

    def _in_kana(self, start: int, end: int) -> str:
        return to_hiragana("".join(self.morae[start:end]))


@functools.lru_cache(maxsize=256)
def _letters_of(text: str) -> str:
    shown = fold(tidy(without_ruby(parentheses_as_ruby(text)))).casefold()
    return "".join(char for char in shown if not is_silent(char))


def ways_to_sing(text: str, in_a_chinese_song: bool = False) -> tuple[SungLine, ...]:
    """The line as it is read, and then with its English as it may be heard.

    A label such as サビ： before it, or a ×2 after it, is not sung and stays as written.
    """
    bare = parentheses_as_ruby(without_slashes(text)[0])
    if _HEADING.fullmatch(tidy(bare).strip()) or _LABEL.fullmatch(bare):
        return (SungLine(text, []),)
    if is_chinese(bare) or (in_a_chinese_song and has_kanji(bare)):
        return (SungLine(text, [Token(0, len(bare), "", "unreadable", False, "記号")]),)
    times = _TIMES_TO_REPEAT.search(bare)
    label = _LABEL.match(bare)
    start = label.end() if label else 0
    tokens = read_passage(bare[start : times.start() if times else None])
    if label:
        moved = [one._replace(start=one.start + start, end=one.end + start) for one in tokens]
        tokens = [Token(0, start, "", "unreadable", False, "記号"), *moved]
    if times:
        tokens.append(Token(*times.span(), "", "unreadable", False, "記号"))
    ways = [SungLine(text, way) for way in [tokens, *as_heard(bare, tokens)]]
    return tuple({way.reading: way for way in ways}.values())
