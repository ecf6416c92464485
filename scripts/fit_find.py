"""Fit the weights of `find`'s confidence, and show what each threshold then gives.

    python scripts/fit_find.py MISHEARING_CLONE KOTOBA_WHISPER_CLONE REAZONSPEECH_TSV

`corpora.py` names the corpora. The weights are fitted on the train part of each of them, and
the thresholds are tried on the validation part. The test part is left to `measure_find.py`. It
takes a few minutes. Run it again after a change to the `hearing` profile or to how text is read.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import corpora
import numpy as np
from glossaries import Task
from rapidfuzz.distance import Levenshtein
from sklearn.linear_model import LogisticRegression

from kikiwake._sound.documents.document import parse_document
from kikiwake._sound.find import candidates, confidence
from kikiwake._sound.find.words import words_of
from kikiwake._sound.phonetics.profile import load_profile

# The fewest morae of a term, and the size to which unsaid nouns fill the glossary.
GLOSSARIES = [(5, 0), (2, 0), (4, 10_000)]
THRESHOLDS = [round(0.1 * step, 1) for step in range(1, 10)]


def tasks(clones: argparse.Namespace, part: corpora.Part) -> Iterator[tuple[str, Task]]:
    sources = {model: corpora.whisper(clones.whisper, model) for model in ("small", "large-v3")}
    for model in ("small", "large-v3"):
        sources[f"TV {model}"] = corpora.reazonspeech(clones.reazonspeech, model)
    sources["stenographers"] = corpora.stenographers(clones.mishearing)
    for name, utterances in sources.items():
        chosen = [each for each in utterances if corpora.part_of(each.id) == part]
        for fewest_morae, size in GLOSSARIES:
            yield name, Task(chosen, fewest_morae, size)


def examples(task: Task) -> tuple[dict[str, confidence.Floats], list[bool]]:
    """The clues of every candidate, and whether it is the best place for a wanted term."""
    lexicon, profile = task.index._lexicon, load_profile("hearing")
    document = parse_document(task.text)
    words = words_of(document.speech, lexicon)
    stretches = candidates.stretches_from(words, range(len(words.starts)))
    deletion_costs = candidates.deletion_costs_in(words, stretches, profile)
    # Those that hold a term are nearly all dropped by a rule, so they teach the weights nothing.
    has_no_term = deletion_costs == candidates.sizes_in_doubt(words, stretches, profile)
    stretches, deletion_costs = stretches.take(has_no_term), deletion_costs[has_no_term]
    cutoffs = confidence.greatest_distances(np.zeros(len(deletion_costs)), deletion_costs, 0)
    matched, readings, distances, _ = candidates.nearest_terms(
        lexicon.matcher, words, stretches, cutoffs, profile, None
    )
    stretches, entries = stretches.take(matched), lexicon.matcher.entries_of_readings[readings]
    clues = confidence.clues_of(words, stretches, len(lexicon))
    clues["difference"] = distances / deletion_costs[matched]

    # The best place is the one whose replacement leaves the fewest wrong characters.
    outcomes, fewest_errors, firsts = [], {}, {}
    for first, last, entry in zip(stretches.firsts, stretches.lasts, entries, strict=True):
        start, end = document.span_in_file(words.starts.item(first), words.ends.item(last))
        word = lexicon.contents.words[entry]
        key = task.utterance_at(start), word
        errors = Levenshtein.distance(task.utterances[key[0]].said, task.mended(start, end, word))
        fewest_errors[key] = min(errors, fewest_errors.get(key, errors))
        firsts.setdefault((key, task.text[start:end]), len(outcomes))
        outcomes.append((key, errors))
    is_right = [key in task.wanted and errors == fewest_errors[key] for key, errors in outcomes]
    # Whisper's loops repeat one candidate dozens of times, and it counts once.
    kept = list(firsts.values())
    return {name: values[kept] for name, values in clues.items()}, [is_right[at] for at in kept]


def fit(clones: argparse.Namespace) -> None:
    tables, labels = [], []
    for _, task in tasks(clones, "train"):
        clues, is_right = examples(task)
        tables.append(np.column_stack(list(clues.values())))
        labels += is_right
    model = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky")
    weights = dict(zip(clues, model.fit(np.vstack(tables), labels).coef_[0].round(3), strict=True))
    Path(str(confidence.WEIGHTS_FILE)).write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    print(f"Fitted on {len(labels):,} candidates, of which {sum(labels):,} are right.", flush=True)


def try_thresholds(clones: argparse.Namespace) -> None:
    print(f"{'Precision/F1 at':28}", *(f"{threshold:9}" for threshold in THRESHOLDS))
    f1s = []
    for name, task in tasks(clones, "validation"):
        matches = task.index.find(task.text, THRESHOLDS[0])
        scores = [task.score_matches(matches, threshold) for threshold in THRESHOLDS]
        cells = (f"{score.precision:.2f}/{score.f1:.2f}" for score in scores)
        print(f"{name:14}{len(task.index):8,} terms", *cells, flush=True)
        f1s.append([score.f1 for score in scores])
    print(f"{'Mean F1':28}", *(f"{f1:9.3f}" for f1 in np.mean(f1s, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mishearing", type=Path, help="A clone of mishearing-corpus.")
    parser.add_argument("whisper", type=Path, help="A clone of kotoba-whisper.")
    parser.add_argument("reazonspeech", type=Path, help="The table of ReazonSpeech.")
    parser.add_argument("--keep-weights", action="store_true", help="Only try the thresholds.")
    clones = parser.parse_args()
    if clones.keep_weights:
        try_thresholds(clones)
    else:
        fit(clones)
        # This process has read the old weights already.
        subprocess.run([sys.executable, *sys.argv, "--keep-weights"], check=True)


if __name__ == "__main__":
    main()
