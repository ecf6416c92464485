"""A gate's baseline as today's metrics score it, so that a looser metric hides no regression."""

import dataclasses

from kikiwake._base.errors import InputError
from kikiwake._base.jsonable import to_json
from kikiwake._base.masking import MASK
from kikiwake._base.progress import notice
from kikiwake._measure.runs.comparison import Numbering
from kikiwake._measure.runs.figures import Figures
from kikiwake._measure.runs.reducing import expand_repeats, reduce_repeats
from kikiwake._measure.runs.rescoring import require_traces, score_again
from kikiwake._measure.runs.restoring import comes_back_whole, with_example_of
from kikiwake._measure.runs.rows import Row
from kikiwake._measure.runs.scoring import Scorer
from kikiwake._measure.runs.settling import settle
from kikiwake._measure.score import higher_is_better_score


def as_scored_today(baseline: Figures, run: Figures, metric: str) -> Figures:
    """The baseline's rows for the examples of `run`, numbered and scored as those of `run` are.

    A run from a file has no metrics to call, so there the baseline keeps its saved scores.
    """
    numbering = Numbering(run)
    todays = {row.index: row for row in run.rows}
    rows = [row for row in numbering.renumbered(baseline).rows if row.index in todays]
    scorer, header = run._scorer, baseline.header
    if scorer is None:
        return Figures(header, rows)
    if metric in scorer.metrics:  # Otherwise it is a key of the dict that one of them returns.
        scorer = dataclasses.replace(scorer, metrics={metric: scorer.metrics[metric]})
    reduced = run.header.metadata.get("reduced")
    if "reduced" in header.metadata:
        if not reduced:
            raise InputError(f"The baseline {baseline.name} is reduced, so reduce the run too.")
        header, rows = expand_repeats(header, rows)
    require_traces(rows, scorer)
    # A gold that has been mended since counts for both, if the answer is to the same question.
    rows = [
        row
        if row.index in numbering.reworded or _has_masked_input(row, run)
        else with_example_of(todays[row.index], row)
        for row in rows
    ]
    header = dataclasses.replace(header, metrics=list(scorer.metrics))
    again = Figures(*settle(header, _scored(rows, scorer)))
    return Figures(*reduce_repeats(again, **reduced)) if reduced else again


def _has_masked_input(row: Row, run: Figures) -> bool:
    """Such an example may have been paired with another one that is masked alike."""
    if row._types is None or not isinstance(row.example, dict) or "id" in row.example:
        return False
    return any(MASK in to_json(row.example.get(name)) for name in run.header.inputs or ())


def _scored(rows: list[Row], scorer: Scorer) -> list[Row]:
    scored, not_scored_again = [], 0
    for row in rows:
        new, halt, *_ = score_again(row, scorer)
        if halt:
            raise halt
        assert new is not None
        scored.append(new)
        if comes_back_whole(row):
            continue
        # What the file has lost may lower today's score, so the saved one stands if it is better.
        for name in row.scores.keys() & scorer.metrics.keys():
            not_scored_again += new.unscored.pop(name, None) is not None
            scores = [row.scores[name], new.scores.get(name, row.scores[name])]
            if name not in new.not_applicable:
                new.scores[name] = max(scores, key=higher_is_better_score)
    if not_scored_again:
        notice(
            f"{not_scored_again:,} rows of the baseline keep their saved scores, since the metric "
            "reads a value that its file does not hold. If the metric has changed, save a new one."
        )
    return scored
