"""Read public corpora of mishearings from their clones, and split them by utterance.

- github.com/kishiyamat/mishearing-corpus at e1081c6, "Mishearing Corpus (2025)" by T. Kishiyama
  and contributors: stenographers' mishearings, first published by Yamato Sokki.
- github.com/kotoba-tech/kotoba-whisper at 649fe3d: what three Whisper models wrote for the test
  utterances of Mozilla Common Voice 8. It also has what they wrote for ReazonSpeech's test set, of
  which we use half, as a TSV with the columns id, said, whisper_small and whisper_large_v3.

Every script that fits or measures on them takes its split from `part_of`, so that nothing is
measured on an utterance that the `hearing` profile was fitted on.
"""

import csv
import functools
import hashlib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

Part = Literal["train", "validation", "test"]

WHISPER_MODELS = ("base", "small", "large-v3")
PODCAST_GLOSSARY = Path(__file__).parent / "podcast" / "glossary.csv"


class Utterance(NamedTuple):
    id: str
    said: str
    heard: str


def part_of(utterance_id: str) -> Part:
    """The SHA-256 of the id, modulo 10: 0 to 4 are train, 5 and 6 validation, and 7 to 9 test."""
    draw = int(hashlib.sha256(utterance_id.encode()).hexdigest(), 16) % 10
    if draw < 5:
        return "train"
    return "validation" if draw < 7 else "test"


def stenographers(clone: Path) -> list[Utterance]:
    rows = _rows(clone, "data/mishearing/yamato_gochou/*.csv")
    return [Utterance(row["MishearID"], row["Src"], row["Tgt"]) for row in rows]


def whisper(clone: Path, model: str) -> list[Utterance]:
    """What one of `WHISPER_MODELS` wrote. All three heard the same utterances, by the same ids."""
    name = f"model-whisper-{model}.dataset-ja_asr.common_voice_8_0.*"
    options = "stable-ts-None.punctuator-None.chunk_length-15"
    rows = _rows(clone, f"eval_pipeline/{name}.{options}.csv")
    return [Utterance(row["id"], row["reference_norm"], row["prediction_norm"]) for row in rows]


def reazonspeech(table: Path, model: str) -> list[Utterance]:
    """What Whisper small or large-v3 wrote for television speech, beside the captions."""
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    column = "whisper_" + model.replace("-", "_")
    # Captions have letters and digits in full width, which is no mistake of Whisper's.
    narrow = functools.partial(unicodedata.normalize, "NFKC")
    return [Utterance(row["id"], narrow(row["said"]), narrow(row[column])) for row in rows]


def podcast() -> list[Utterance]:
    """Our own talk of products and people. `podcast/make_podcast.py` says how it was heard."""
    with PODCAST_GLOSSARY.with_name("podcast.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Utterance(row["id"], row["said"], row["heard"]) for row in rows]


def _rows(clone: Path, pattern: str) -> Iterator[dict[str, str]]:
    paths = sorted(clone.glob(pattern))
    if not paths:
        raise SystemExit(f"{clone} has no file like {pattern}. Give the path of a clone.")
    for path in paths:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from csv.DictReader(file)
