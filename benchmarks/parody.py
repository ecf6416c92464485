"""Whole songs from Soramimic's list of stations, against Soramimic in the same process.

Closeness is KanaSim's distance from a line, as each program read it, to its parody. More words
always fit closer, so kikiwake runs at several prices for a word.
"""

import csv
import functools
import io
import statistics
import time
import timeit
from pathlib import Path
from typing import Any

import kanasim
import soramimic
from _timing import best_seconds
from soramimic.tokenizers.mecab import MeCabTokenizer

import kikiwake as kw
from kikiwake._sound.phonetics.passages import read_passage

VOWEL_RATIO = 0.8
# These are the settings that Soramimic's site calls "balance", with no word used twice.
BALANCE = {
    "SAME_PHRASE_BREAK_REWARD": 0,
    "MID_PHRASE_BREAK_PENALTY": 20,
    "WORD_NUMBER_PENALTY": 20,
    "VARIATION_COST": 20 * VOWEL_RATIO,
    "DUPLICATE": False,
}
KANASIM = kanasim.create_kana_distance_calculator(vowel_ratio=VOWEL_RATIO)


def read_songs() -> list[list[str]]:
    songs: list[list[str]] = []
    for line in Path(__file__).with_name("lyrics.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            songs.append([])
        else:
            songs[-1].append(line)
    return [song for song in songs if song]


def with_a_break(line: str) -> str:
    """The line with a space before the phrase nearest its middle, as a lyric sheet has it."""
    starts = [token.start for token in read_passage(line) if token.starts_phrase][1:]
    at = min(starts, key=lambda start: abs(start - len(line) / 2), default=0)
    return f"{line[:at]} {line[at:]}".strip()


def start_soramimic() -> Any:
    data, tokenizer = soramimic.load_default_data(similarity="monotie"), MeCabTokenizer()
    for name, share in [("vowel", VOWEL_RATIO), ("consonant", 1 - VOWEL_RATIO)]:
        data[f"{name}_similarity"] = soramimic.scale_similarity(
            data[f"{name}_similarity"], 2 * share
        )
    return soramimic.create_soramimic(
        **data, tokenize_sentenses=tokenizer.tokenize, get_yomi=tokenizer.get_yomi
    )


def describe(label: str, lines: list[tuple[str, list[str]]], left: int) -> None:
    """Each of `lines` is a line's reading and the readings of the words for it."""
    words = statistics.mean(len(parts) for _, parts in lines)
    distance = statistics.mean(KANASIM.calculate(line, "".join(parts)) for line, parts in lines)
    print(f"{label}: {words:.2f} words a line, KanaSim {distance:.1f}, {left} stretches left")


def race(stations: str, index: kw.Index, songs: list[list[str]]) -> list[Any]:
    """Print the times, and return Soramimic's lines. They take turns, a song at a time."""
    app = start_soramimic()
    words = app.word_list.parse_tidy(stations, "")
    index.parody(songs[0][0])  # This loads the kernels and the dictionaries.
    made, theirs, ours = [], 0.0, {0: 0.0, 5: 0.0}
    for song in songs:
        started = time.perf_counter()
        made += app.soramimi_maker.generate(song, words, BALANCE)
        theirs += time.perf_counter() - started
        for count in ours:
            write = functools.partial(index.parody, "\n".join(song), alternatives=count)
            ours[count] += statistics.median(timeit.repeat(write, number=1, repeat=5))
    print(f"Soramimic: {theirs:.1f} s")
    for count, seconds in ours.items():
        print(f"With {count} alternatives a word: {seconds:.3f} s, or {theirs / seconds:.0f}x")
    return made


def describe_theirs(made: list[Any]) -> None:
    lines = [
        (
            "".join(word["originalkana"] for word in line),
            [word["kana"] for word in line if not word.get("filler")],
        )
        for line in made
    ]
    describe("Soramimic", lines, sum(bool(word.get("filler")) for line in made for word in line))


def describe_ours(index: kw.Index, songs: list[list[str]], word_cost: float) -> None:
    written = [index.parody("\n".join(song), word_cost=word_cost) for song in songs]
    made = [line for song in written for line in song.lines]
    lines = [(line.reading, [word.reading for word in line.words]) for line in made]
    describe(f"word_cost={word_cost}", lines, sum(len(line.gaps) for line in made))


def growth(index: kw.Index, songs: list[list[str]]) -> None:
    # Halves of lines are joined anew, since a repeated line would cost next to nothing.
    lines = [line for song in songs for line in song]
    mixed = list(dict.fromkeys(one[:5] + other[-5:] for one in lines for other in lines))[::3]
    short, long = "\n".join(mixed[:1000:10]), "\n".join(mixed[:1000])
    few, many = best_seconds(lambda: index.parody(short), lambda: index.parody(long))
    print(f"1,000 lines: {many:.2f} s, or {many / few:.1f}x the time of 100 lines")
    words = list(dict.fromkeys(entry.word for entry in index))
    few, many = best_seconds(
        lambda: index.parody("\n".join(mixed[:40]), lock=words[:10]),
        lambda: index.parody("\n".join(mixed[:400]), lock=words[:100]),
    )
    print(f"100 locks with no place in 400 lines: {many:.2f} s, or {many / few:.1f}x 10 in 40")


def main() -> None:
    stations, songs = soramimic.load_sample_wordlist("stations"), read_songs()
    rows = csv.DictReader(io.StringIO(stations))
    index = kw.Index(kw.Entry(row["surface"], row["pronunciation"]) for row in rows)
    print(f"{sum(map(len, songs))} lines in {len(songs)} songs, {len(index):,} stations")
    describe_theirs(race(stations, index, songs))
    for word_cost in (1.0, 1.3, 1.5, 2.0, 3.0):
        describe_ours(index, songs, word_cost)
    print("With a space in the middle of each line:")
    spaced = [list(map(with_a_break, song)) for song in songs]
    describe_theirs(race(stations, index, spaced))
    for word_cost in (1.0, 1.3, 1.5, 2.0):
        describe_ours(index, spaced, word_cost)
    growth(index, songs)


if __name__ == "__main__":
    main()
