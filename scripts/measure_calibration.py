"""How far the text metrics and GPT-4 agree with people on NQ301, and whether `calibrate` covers.

python scripts/measure_calibration.py PATH/TO/nq301-verdicts.tsv

The file has the columns question_id, gold (a JSON list), answer, people and gpt4, and no quoting.
Nothing is fitted to it.
"""

import csv
import dataclasses
import json
import random
import statistics
import sys
from pathlib import Path

import kikiwake as kw
from kikiwake import metrics

DRAWS = 1000


def gpt4(example, pred):
    return example.gpt4 == "Yes"


def width(interval):
    return interval.high - interval.low


def print_agreement(run):
    for name in run.metric_names:
        result = kw.calibrate(run, "people", metric=name)
        print(
            f"{name:18} score {result.uncorrected:.3f}, people {result.score:.3f}, "
            f"TPR {result.true_positive_rate:.2f} {result.true_positive_rate_interval:.2f}, "
            f"TNR {result.true_negative_rate:.2f} {result.true_negative_rate_interval:.2f}, "
            f"kappa {result.kappa:.2f} {result.kappa_interval:.2f}"
        )


def print_coverage(rows, metric, size):
    """Each draw is a new run: the table's rows drawn with replacement, of which some get labels.

    So the table is the population, and its figures are exactly what the intervals should hold.
    """
    chance = random.Random(0)
    whole = kw.Evaluate(rows, metric, inputs=["said"])(lambda said: said)
    truth = kw.calibrate(whole, "people")
    results = []
    for _ in range(DRAWS):
        drawn = [
            dataclasses.replace(row, index=index, cluster=None)
            for index, row in enumerate(chance.choices(whole.rows, k=len(rows)))
        ]
        labels = {at: drawn[at].example["people"] for at in range(size)}
        results.append(kw.calibrate(kw.Run(whole.header, drawn), labels))

    def covers(interval, figure):
        wanted = getattr(truth, figure)
        found = [getattr(result, interval) for result in results]
        return statistics.fmean(bool(i and i.low <= wanted <= i.high) for i in found)

    ratios = [width(r.interval) / width(r.labels_alone_interval) for r in results if not r.doubt]
    print(
        f"{truth.metric:12} {size:4} labels: covers {covers('interval', 'score'):.3f} "
        f"(labels alone {covers('labels_alone_interval', 'score'):.3f}, "
        f"uncorrected {covers('uncorrected_interval', 'score'):.3f}), "
        f"width {statistics.fmean(ratios):.2f} of labels alone (at most {max(ratios):.2f}); "
        f"TPR {covers('true_positive_rate_interval', 'true_positive_rate'):.3f}, "
        f"TNR {covers('true_negative_rate_interval', 'true_negative_rate'):.3f}, "
        f"kappa {covers('kappa_interval', 'kappa'):.3f}"
    )


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8", newline="") as file:
        table = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [kw.Example(row, answer=json.loads(row["gold"]), said=row["answer"]) for row in table]
    texts = [metrics.exact_match, metrics.contains, metrics.token_f1]
    evaluate = kw.Evaluate(rows, [*texts, gpt4], inputs=["said"], cluster="question_id")
    print_agreement(evaluate(lambda said: said))
    for size in (30, 100, 300):
        print_coverage(rows, gpt4, size)
    print_coverage(rows, metrics.token_f1, 100)
