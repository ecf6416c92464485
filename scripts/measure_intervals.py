"""How often 95% intervals hold the truth, and how often the stated smallest loss is caught.

python scripts/measure_intervals.py
"""

import numpy as np

import kikiwake as kw

TRIALS = 2000
TRUE_SCORE = 0.7


def run_of(scores, passages=None, cluster=None):
    passages = range(len(scores)) if passages is None else passages.tolist()
    devset = [{"n": n, "passage": passage} for n, passage in enumerate(passages)]
    evaluate = kw.Evaluate(devset, {"score": lambda example, pred: pred}, cluster=cluster)
    return evaluate(lambda n: bool(scores[n]))


def coverage(random, count):
    """Each passage has five questions, and its own chance of a right answer."""
    passages, covered = np.repeat(range(count), 5), []
    for _ in range(TRIALS):
        chances = random.beta(2 * TRUE_SCORE, 2 * (1 - TRUE_SCORE), count)
        scores = random.random(len(passages)) < chances[passages]
        runs = run_of(scores, passages), run_of(scores, passages, "passage")
        covered.append([run.interval.low <= TRUE_SCORE <= run.interval.high for run in runs])
    without, with_clusters = np.mean(covered, axis=0)
    print(f"{count} passages: {without:.1%} without cluster, {with_clusters:.1%} with it")


def power(random, size, noise):
    """A share `noise` of the examples flips each way by chance, and a share `loss` is lost."""

    def comparison(loss):
        change = random.choice([-1, 1, 0], size, p=[loss + noise, noise, 1 - loss - 2 * noise])
        return kw.compare(run_of(change <= 0), run_of(change >= 0))

    stated = np.median([comparison(0).detectable_loss for _ in range(100)])
    caught = np.mean([not comparison(stated).within_noise for _ in range(TRIALS // 2)])
    print(f"{size} examples, {noise:.0%} flip: a loss of {stated:.2f} is caught in {caught:.0%}")


if __name__ == "__main__":
    seeded = np.random.default_rng(0)
    for count in (10, 40, 100):
        coverage(seeded, count)
    for size, noise in [(30, 0), (100, 0.05), (500, 0.05)]:
        power(seeded, size, noise)
