"""Measure `find` on the test part of each corpus, beside RapidFuzz.

    python scripts/measure_find.py MISHEARING_CLONE KOTOBA_WHISPER_CLONE REAZONSPEECH_TSV

`corpora.py` names the corpora and splits them, and `glossaries.py` says what the glossary holds and
which matches are right. Nothing was fitted or chosen on the test part. It takes about two minutes.

The test part is 30% of the utterances. The `hearing` profile and the confidence were fitted on
another 50%, and the thresholds and doubts were chosen on that and the remaining 20%. On the whole
podcast, including those parts, `--replace` has a precision of 0.97 and a recall of 0.78. Precision
is the share of the changes that are right, and recall the share of the mistakes that are mended.

RapidFuzz gets the same readings. It reports each term that an utterance lacks and whose
`partial_ratio` with the utterance reaches a threshold. That threshold is the best one for the very
task on which it is scored, which favours it. "Nearer" is the share of matches whose replacement
lowers the edit distance to what was said, so it also checks where a match starts and ends.
"""

import argparse
from pathlib import Path

import corpora
import numpy as np
from glossaries import Score, Task
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

import kikiwake as kw
from kikiwake._sound.find.options import DEFAULT_CONFIDENCE
from kikiwake._sound.phonetics.passages import read_passage

THRESHOLDS = sorted({0.1, 0.5, 0.9, DEFAULT_CONFIDENCE})
PEER_THRESHOLDS = range(70, 101, 2)


def peer_scores(task: Task) -> dict[int, Score]:
    words, heard = list(task.readings), [each.heard for each in task.utterances]
    readings = ["".join(token.reading for token in read_passage(each)) for each in heard]
    # Both sides must spell long vowels alike, so the terms are read as the utterances are.
    terms = ["".join(token.reading for token in read_passage(word)) for word in words]
    ratios = process.cdist(
        readings, terms, scorer=fuzz.partial_ratio, score_cutoff=PEER_THRESHOLDS[0]
    )
    found = [
        (ratios[number, term], number, words[term])
        for number, term in np.argwhere(ratios).tolist()
        # partial_ratio would also look for a short utterance inside a long term.
        if words[term] not in heard[number] and len(terms[term]) <= len(readings[number])
    ]
    return {
        threshold: task.score((number, word) for ratio, number, word in found if ratio >= threshold)
        for threshold in PEER_THRESHOLDS
    }


def brings_nearer(task: Task, match: kw.TermMatch) -> bool:
    _, said, heard = task.utterances[task.utterance_at(match.start)]
    mended = task.mended(match.start, match.end, match.word)
    return Levenshtein.distance(said, mended) < Levenshtein.distance(said, heard)


def cells(score: Score) -> str:
    return f"precision {score.precision:.3f}  recall {score.recall:.2f}  F1 {score.f1:.2f}"


def report(title: str, task: Task) -> None:
    print(
        f"\n{title}: {len(task.utterances):,} utterances, {len(task.index):,} terms, "
        f"{task.wanted.total():,} wanted"
    )
    matches = task.index.find(task.text, THRESHOLDS[0])
    rows = {
        f"find at {threshold}": [match for match in matches if match.confidence >= threshold]
        for threshold in THRESHOLDS
    }
    for name, chosen in (rows | {"mend": task.index.mend(task.text).changes}).items():
        nearer = [brings_nearer(task, match) for match in chosen]
        score = task.score_matches(chosen, 0)
        print(f"  {name:16}  {cells(score)}  nearer {np.mean(nearer):.2f} of {len(nearer)}")
    threshold, score = max(peer_scores(task).items(), key=lambda each: each[1].f1)
    print(f"  RapidFuzz at {threshold:<3}  {cells(score)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mishearing", type=Path, help="A clone of mishearing-corpus.")
    parser.add_argument("whisper", type=Path, help="A clone of kotoba-whisper.")
    parser.add_argument("reazonspeech", type=Path, help="The table of ReazonSpeech.")
    clones = parser.parse_args()
    sources = {
        f"Whisper {model}": corpora.whisper(clones.whisper, model)
        for model in corpora.WHISPER_MODELS
    }
    for model in ("small", "large-v3"):
        sources[f"Whisper {model}, ReazonSpeech"] = corpora.reazonspeech(clones.reazonspeech, model)
    sources["Stenographers"] = corpora.stenographers(clones.mishearing)
    tested = {
        name: [each for each in utterances if corpora.part_of(each.id) == "test"]
        for name, utterances in sources.items()
    }
    for name, utterances in tested.items():
        report(name, Task(utterances))
    podcast = corpora.podcast()
    glossary = {entry.word: entry.reading for entry in kw.Index.from_file(corpora.PODCAST_GLOSSARY)}
    held_out = [each for each in podcast if corpora.part_of(each.id) == "test"]
    report("The synthetic podcast", Task(held_out, glossary=glossary))
    report("The same, all of it", Task(podcast, glossary=glossary))
    small = tested["Whisper small"]
    report("Whisper small, with terms from three morae", Task(small, fewest_morae=3))
    report("Whisper small, with terms that no one said", Task(small, size=10_000))
    perfect = Task([each._replace(heard=each.said) for each in small])
    mended = perfect.index.mend(perfect.text)
    print(
        f"\nIn the {len(perfect.text):,} characters that were said, with no mistake to find, "
        f"find makes {len(mended.changes + mended.doubtful)} matches, "
        f"and mend {len(mended.changes)} changes."
    )


if __name__ == "__main__":
    main()
