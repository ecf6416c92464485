"""A small request of each kind, and the largest and costliest that the server's limits allow."""

import base64
import itertools
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import kikiwake as kw

SEVERAL = "six of these at once"
_RARE_MORAE = "ヌヘペポヅヂゾプ"
_ENGLISH = (
    "we will never know how far the river runs tonight so hold on to my hand and let it shine"
)
_LINES = Path(__file__).with_name("lyrics.txt").read_text("utf-8").split()

PostList = Callable[[bytes], str]


class Job(NamedTuple):
    path: str
    body: bytes | None = None


def _get(route: str, **fields: object) -> Job:
    return Job(f"{route}?{urlencode(fields)}")


def _post(route: str, **fields: object) -> Job:
    return Job(route, json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode())


def small_jobs(post: PostList) -> dict[str, Job]:
    names = "青葉商事\nアオバショウジ\n若葉食品\nSakura Foods\n".encode()
    own, text = post(names), "次は、アオバ正治です。"
    return {
        "search": _get("search", q="足音"),
        "parody": _post("parody", lyrics="兎追いしかの山", list="nouns"),
        "mark": _post("mark", lyrics="かの山", line=1, sung="カノヤマ", cuts=[2]),
        "find": _post("find", text=text, list=own),
        "mend": _post("mend", text=text, changes=[{"start": 3, "end": 8, "word": "青葉商事"}]),
        "pairs": _get("pairs", list=own),
        "link": _get("link", list=own, other=own),
        "csv": _post("csv", rows=[["青葉商事", "=1+1"]]),
        "upload": Job("lists", names),
    }


def largest_jobs(post: PostList) -> dict[str, list[Job]]:
    draw = random.Random(0)
    nouns = list(itertools.islice(kw.Index.builtin("nouns"), 100_000))

    def table(rows: int) -> bytes:
        lines = [f"{entry.word},{entry.reading}" for entry in draw.sample(nouns, rows)]
        return "\n".join(
            ["word,reading", *(line for line in lines if line.count(",") == 1)]
        ).encode()

    def text(parts: list[str], in_a_line: int, size: int, space: str = "") -> str:
        lines = (space.join(draw.choices(parts, k=in_a_line))[:300] for _ in range(size // 10))
        return "\n".join(lines)[:size]

    song, speech, other_speech = (text(_LINES, 2, size) for size in (5000, 200_000, 200_000))
    english = text(_ENGLISH.split(), 10, 5000, " ")
    chant = "\n".join("ラ" * (298 - number) + "ヌ" for number in range(16))
    locks = [{"word": entry.word} for entry in nouns[5000:5200]]
    most = {"versions": 5, "alternatives": 20}
    latin = "\n".join("".join(draw.choices("bcdfglmprstvxaeo", k=9)) for _ in range(100_000))
    in_kanji = "\n".join(entry.word for entry in nouns if "," not in entry.word)
    file = base64.b64encode(other_speech.encode()).decode()
    long_list, rare = post(table(100_000)), "".join(draw.choices(_RARE_MORAE, k=64))
    jobs = {
        "search, 64 rare morae": _get("search", q=rare, k=100, match="inside"),
        "parody, a song with locks": _post("parody", lyrics=song, lock=locks, **most),
        "parody, English": _post("parody", lyrics=english, **most),
        "parody, long lines": _post("parody", lyrics=chant, list="nouns", **most),
        "mark": _post("mark", lyrics=f"ラ\n{english}"[:5000], line=1, sung="ラ", cuts=[]),
        "find": _post("find", text=speech, list=long_list, min_confidence=0.01),
        "mend": _post("mend", text=speech, file=file, changes=[]),
        "pairs": _get("pairs", list=post(table(20_000)), min_similarity=0.97),
        "link": _get("link", list=post(table(50_000)), other=long_list, k=5),
        "csv": _post("csv", rows=[["="] * 9] * 100_000),
        "upload, kanji": Job("lists", in_kanji.encode()),
        "upload, Latin": Job("lists", latin.encode()),
        "building a list": _get("search", q="足音", list="places"),
    }
    six = "parody, long lines", "parody, English", "find", "link", "upload, Latin", "upload, kanji"
    return {name: [job] for name, job in jobs.items()} | {SEVERAL: [jobs[name] for name in six]}
