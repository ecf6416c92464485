"""What `optimize` gains on a real model, in what it answers and not only in the form.

KIKIWAKE_TEST_API_BASE=http://127.0.0.1:8080/v1 KIKIWAKE_TEST_MODEL=openai/smollm2 \\
    python scripts/measure_optimize.py [--development]

The output is an enum under JSONAdapter, so the server holds the starting prompt to a valid answer
too. To try other settings, use --development, which leaves the benchmark's reviews unseen.

These settings were chosen there, on SmolLM2-360M, for showing a gain. Of 16 reviews, they took it
from 7 right to 12, and the labels praise and complaint from 7 to 11. With good and bad it got 13
with no demos and 12 with them. Demos did little or nothing for a Literal output, whose labels
JSONAdapter repeats after the review, nor for a task of routing messages to teams.
"""

import argparse
import enum
import os
import sys
import time
from collections import Counter

from short_reviews import examples

import kikiwake as kw
from kikiwake._measure.optimize.extra import require_dspy

DEMOS = 12


class Reply(enum.StrEnum):
    thanks = "thanks"
    sorry = "sorry"


def main(model, api_base, development):
    require_dspy()
    import dspy

    fields = {"review": (str, dspy.InputField()), "reply": (Reply, dspy.OutputField())}
    started = time.perf_counter()
    with dspy.context(adapter=dspy.JSONAdapter()):
        result = kw.optimize(
            dspy.Predict(dspy.Signature(fields)),
            examples(development),
            kw.metrics.exact_match.using(gold="reply", pred="reply"),
            model=model,
            api_base=api_base,
            api_key=os.environ.get("KIKIWAKE_TEST_API_KEY"),
            optimizer=dspy.LabeledFewShot(k=DEMOS),
            inputs=["review"],
            max_tokens=24,
            num_threads=1,  # The server then reuses the start of the prompt.
            cache=False,
        )
    print(f"{result.sizes}, in {time.perf_counter() - started:.0f} s")
    print(f"On the validation part: {result.validation}")
    print(result)
    print("Right answers:", dict(Counter(row.example["reply"] for row in result.runs[0].rows)))
    for run in result.runs:
        # DSPy raises for a reply that is not JSON with one of the enum's values.
        answers = Counter(str(row.prediction["reply"]) for row in run.rows if not row.error)
        print(f"{run.name}: {answers.total()} of {len(run.rows)} well formed, {dict(answers)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--development", action="store_true")
    arguments = parser.parse_args()
    names = ("KIKIWAKE_TEST_MODEL", "KIKIWAKE_TEST_API_BASE")
    if not all(map(os.environ.get, names)):
        sys.exit(f"Set {' and '.join(names)}.")
    main(*map(os.environ.get, names), arguments.development)
