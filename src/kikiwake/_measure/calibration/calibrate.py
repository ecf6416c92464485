"""`calibrate`: a run and people's labels of some of its rows."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, warn
from kikiwake._base.tables.options import TableOptions
from kikiwake._measure.calibration import correction, rates
from kikiwake._measure.calibration.correction import Evidence
from kikiwake._measure.calibration.labels import Labels, read_labels
from kikiwake._measure.calibration.result import Calibration, Disagreement, Disagreements
from kikiwake._measure.calibration.sheet import LABEL_COLUMN
from kikiwake._measure.metrics.pairwise import FLIPPED
from kikiwake._measure.runs.rows import Row, masked_rows
from kikiwake._measure.runs.run import Run, RunLike, as_run
from kikiwake._measure.score import PASS_THRESHOLD, reaches

# A sample is refused only if chance would give one as lopsided less often than this.
_TOO_UNLIKELY = 1e-6


def calibrate(
    run: RunLike,
    labels: Labels,
    *,
    metric: str | None = None,
    threshold: float | None = None,
    column: str = LABEL_COLUMN,
    encoding: str | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
) -> Calibration:
    """Check a judge, or any metric, against people's labels, and correct the run's score by them.

    The labelled rows must be a random sample of the run, such as `rows_to_label` draws.

    labels: the name of the examples' field that holds them, or the path of a labelled sheet, or a
        list with an entry for each of `run.rows`, or a dict by position in `run.rows`. A label is
        a bool, 0 or 1, or yes or no. None or an empty cell is no label.
    metric: the metric to check, by default the run's first.
    threshold: the score from which the metric passes an answer, by default its own or 0.8.
    column, encoding, sheet, header_line: the sheet's column of labels, and how to read the file.
    """
    run = as_run(run)
    metric = metric or run.metric_names[0]
    sample = run.sample(metric)
    if any(FLIPPED in getattr(row.scores.get(metric), "parts", {}) for row in run.rows):
        raise InputError(
            f"{run.name} holds wins, ties and losses, which labels of yes or no cannot correct. "
            "Calibrate a judge of single answers."
        )
    given = read_labels(run, labels, column, TableOptions(encoding, sheet, header_line))
    scored = {at: row for at, row in enumerate(run.rows) if metric in row.scores}
    rows = list(scored.values())
    evidence = Evidence(
        scores=np.array([row.scores[metric] for row in rows], float),
        labels=np.array([given.get(position, np.nan) for position in scored], float),
        answered=np.array([not row.error for row in rows]),
        clusters=np.array([row.index if row.cluster is None else row.cluster for row in rows]),
    )
    labelled = evidence.labelled
    if not labelled.any():
        raise InputError(f"No answer that {metric} scored has a label yet.")
    if threshold is None:
        threshold = _own_threshold([row.scores[metric] for row in rows if not row.error], metric)
    verdicts = np.array([reaches(s, threshold, sample.lower_is_better) for s in evidence.scores])
    people = evidence.labels == 1
    counts = rates.count_by_cluster(
        verdicts[labelled], people[labelled], evidence.clusters[labelled]
    )
    alone, corrected = correction.from_labels(evidence), correction.corrected(evidence)
    if doubt := _doubt_about_the_sample(evidence, verdicts):
        warn(doubt)
    true_positive_rate, true_positive_rate_interval = rates.rate(counts[:, 0], counts[:, 1])
    true_negative_rate, true_negative_rate_interval = rates.rate(counts[:, 3], counts[:, 2])
    kappa, kappa_interval = rates.kappa(counts)
    differing = np.flatnonzero(labelled & (verdicts != people))
    return Calibration(
        run=run.name,
        metric=metric,
        pass_rule=f"{'up to' if sample.lower_is_better else 'from'} {threshold:g}",
        pass_share=float(np.mean(verdicts & evidence.answered)),
        rows=len(rows),
        labelled=int(labelled.sum()),
        score=None if doubt else corrected.value,
        interval=None if doubt else corrected.interval,
        worth=round(corrected.worth),
        uncorrected=sample.value,
        uncorrected_interval=sample.interval,
        labels_alone=alone.value,
        labels_alone_interval=alone.interval,
        true_positive_rate=true_positive_rate,
        true_positive_rate_interval=true_positive_rate_interval,
        true_negative_rate=true_negative_rate,
        true_negative_rate_interval=true_negative_rate_interval,
        kappa=kappa,
        kappa_interval=kappa_interval,
        counts=rates.Counts(*counts.sum(axis=0).tolist()),
        disagreements=_disagreements([rows[at] for at in differing], people[differing], metric),
        doubt=doubt,
        notes=list(_notes(run, evidence, len(given))),
    )


def _own_threshold(scores: Sequence[float], metric: str) -> float:
    threshold = next((s.threshold for s in scores if hasattr(s, "threshold")), PASS_THRESHOLD)
    lower_is_better = any(getattr(score, "lower_is_better", False) for score in scores)
    if not lower_is_better and not 0 <= min(scores) <= max(scores) <= 1 + 1e-9:
        raise InputError(
            f"{metric} gives scores from {min(scores):g} to {max(scores):g}. Say from which of "
            "them an answer passes, with threshold= (--threshold)."
        )
    return float(threshold)


def _doubt_about_the_sample(evidence: Evidence, verdicts: NDArray[np.bool_]) -> str | None:
    """In a random sample, the metric passes about as many answers as it does outside it."""
    from scipy.stats import fisher_exact

    table, shares = [], []
    for part in (evidence.labelled, evidence.answered & ~evidence.labelled):
        if not part.any():
            return None
        # The test needs independent rows, so it takes one from each cluster.
        independent = verdicts[part][np.unique(evidence.clusters[part], return_index=True)[1]]
        table.append([independent.sum(), (~independent).sum()])
        shares.append(verdicts[part].mean())
    if fisher_exact(np.array(table)).pvalue >= _TOO_UNLIKELY:
        return None
    return (
        f"The labelled rows are no random sample: the metric passes {shares[0]:.0%} of them and "
        f"{shares[1]:.0%} of the others. So there is no corrected score, and the other figures "
        "hold for these rows alone. Label the rows that rows_to_label (--export) draws."
    )


def _disagreements(rows: list[Row], labels: NDArray[np.bool_], metric: str) -> Disagreements:
    found = Disagreements()
    for row, shown, label in zip(rows, masked_rows(rows), labels.tolist(), strict=True):
        score, feedback = row.scores[metric], getattr(shown.scores.get(metric), "feedback", "")
        found.append(
            Disagreement(
                row.index,
                row.repeat,
                label,
                float(score),
                feedback,
                shown.example,
                shown.prediction,
            )
        )
    return found


def _notes(run: Run, evidence: Evidence, labels: int) -> Iterator[str]:
    if failed := int((~evidence.answered).sum()):
        yield f"Rows whose program failed count as failed by people too: {failed:,}."
    if left_out := run.header.examples * run.header.repeats - len(evidence.scores):
        yield f"Rows that the metric did not score are left out: {left_out:,}."
    if unused := labels - int(evidence.labelled.sum()):
        yield f"Labels of such rows are not used: {unused:,}."
