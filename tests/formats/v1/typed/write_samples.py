"""The program that wrote this folder, run with the release f7ee013:

    PYTHONPATH=RELEASE/src python tests/formats/v1/typed/write_samples.py

That release wrote run files of version 1, with `types` in each row.
"""

import os
from pathlib import Path

import kikiwake as kw

DEVSET = [{"text": text, "span": (2, len(text))} for text in ["a cat", "a horse", "a cat", "I"]]


def find(text):
    return {"span": (text.index(" ") + 1, len(text)), "letters": set(text)}


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    # The second metric takes the place of the first in the same file.
    kw.Evaluate(DEVSET, {"old": lambda example, pred: 0.25}, save_to="spans.jsonl")(find)
    same_span = {"same_span": lambda example, pred: pred.span == example.span}
    kw.Evaluate(DEVSET, same_span, save_to="spans.jsonl")(find)
    kw.Evaluate(DEVSET[:2], same_span, repeats=2)(find).reduce("all").save("reduced.jsonl")
