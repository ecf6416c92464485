"""Bringing the review file up to date with what a run found."""

from collections.abc import Sequence
from pathlib import Path

from kikiwake._base.errors import InputError, quote, warn
from kikiwake._base.files import require_writable
from kikiwake._cli.find_changes import Found, by_change, summary_of
from kikiwake._sound.find.decisions import Decision
from kikiwake._sound.find.review_file import Cells, Review, read_review, write_review

_MOST_PLACES_NAMED = 10


def open_review(path: Path) -> Review:
    if path.suffix.lower() != ".csv":
        raise InputError(f"The review file is written back as CSV, so {path} must end with .csv.")
    require_writable(path)
    return read_review(path) if path.exists() else Review()


def update_review(path: Path, places: Sequence[Found], refused: Sequence[Found]) -> str:
    """Add a row for each new change, give every row the counts of this run, and sum it up."""
    review = open_review(path)  # The user may have saved it again during a long run.
    by_text: dict[str, list[Found]] = {}
    for found in [*places, *refused]:
        by_text.setdefault(found.match.text, []).append(found)
    covered = set(refused)
    # The decided rows go first, since an undecided one counts only the places that they leave.
    for cells, decision in sorted(review.rows, key=lambda row: not row[1].verdict):
        its_own = [one for one in by_text.get(decision.text, []) if _is_in_row(one, decision)]
        if not decision.verdict:
            its_own = [one for one in its_own if one not in covered and decision.term]
        if decision.verdict or not decision.file:
            covered.update(its_own)
        if decision.text:
            _refresh(cells, decision, its_own)
    new = by_change(found for found in places if found not in covered)
    for (text, term), its_own in new.items():
        cells, decision = {"text": text, "term": term}, Decision(None, text, term, term, (), "")
        _refresh(cells, decision, its_own)
        review.rows.append((cells, decision))
    review.rows.sort(key=_urgency)
    write_review(path, review)
    waiting = sum(not _urgency(row)[0] for row in review.rows)
    return (
        f"Rows in {path}: {len(review.rows):,}. New: {len(new):,}. "
        f"Doubtful and undecided: {waiting:,}."
    )


def _is_in_row(found: Found, decision: Decision) -> bool:
    is_there = decision.is_at(found.place) and decision.is_for(found.file)
    return is_there and decision.is_about(found.match.word)


def _refresh(cells: Cells, decision: Decision, places: list[Found]) -> None:
    """A row that this run did not meet keeps its example, and a decided row keeps its doubt."""
    summary = summary_of(places, _MOST_PLACES_NAMED) if places else {"count": "0", "found_in": ""}
    if decision.verdict:
        cells["decision"] = cells["decision"] or decision.verdict
        summary.pop("confidence", None)
        summary.pop("doubt", None)
    elif places:
        changed = sum(found.is_changed for found in places)
        mixed = f"change {changed}, leave {len(places) - changed}"
        cells["default"] = {0: "leave", len(places): "change"}.get(changed, mixed)
        cells["suggested"] = decision.term
    elif not decision.suggested:
        warn(f"The row for {quote(decision.text)} does nothing until it has a decision.")
    cells.update(summary)


def _urgency(row: tuple[Cells, Decision]) -> tuple[bool, bool, int]:
    """First come the doubtful rows that wait for a decision, and then the other undecided ones."""
    cells, decision = row
    count = int(cells["count"]) if decision.text else 0
    is_done = bool(decision.verdict) or not count
    return is_done or cells["default"] == "change", is_done, 0 if is_done else -count
