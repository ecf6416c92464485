"""A run as a spreadsheet, as JSON, or as TREC files."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from kikiwake._base.errors import InputError
from kikiwake._base.fields import fields_of
from kikiwake._base.files import StrPath, require_writable, write_text
from kikiwake._base.jsonable import to_json
from kikiwake._base.masking import MASK
from kikiwake._base.tables.writing import FOR_EXCEL, to_csv
from kikiwake._measure.examples import BARE_VALUES, get_answer, get_field
from kikiwake._measure.metrics.citations import as_ids, gold_id_sets
from kikiwake._measure.runs.figures import Figures
from kikiwake._measure.runs.rows import Row, masked_rows
from kikiwake._measure.runs.run_file import is_run_file
from kikiwake._measure.score import parts_of


def flatten(record: Any, role: str) -> dict[str, Any]:
    fields = None if type(record) in BARE_VALUES else fields_of(record)
    if fields is None:
        return {} if record is None else {role: record}
    return {f"{role}.{name}": value for name, value in fields.items()}


def _cells(row: Row) -> Iterator[dict[str, Any]]:
    feedback = {name: getattr(score, "feedback", "") for name, score in row.scores.items()}
    yield {"row": row.index, "repeat": row.repeat}
    yield flatten(row.example, "example")
    yield flatten(row.prediction, "prediction")
    yield {f"score.{name}": float(s) for name, s in [*row.scores.items(), *parts_of(row.scores)]}
    yield {f"feedback.{name}": text for name, text in feedback.items() if text}
    yield {"not_applicable": ", ".join(row.not_applicable)} if row.not_applicable else {}
    yield {"seconds": row.seconds, "failure": row.cause}


def as_table(rows: Sequence[Row]) -> tuple[list[str], list[dict[str, Any]]]:
    """The names of the columns, with those of one kind together, and each row's cells by name."""
    groups = [list(_cells(row)) for row in rows]
    columns = {name: None for kind in zip(*groups, strict=True) for cells in kind for name in cells}
    table = [{name: cell for cells in row for name, cell in cells.items()} for row in groups]
    return list(columns), table


def check_exports(paths: Iterable[StrPath | None], save_to: StrPath | None = None) -> None:
    """Refuse an export that cannot be written, or that would take the place of a run."""
    for path in map(Path, filter(None, paths)):
        require_writable(path)
        if is_run_file(path) or (save_to and path.resolve() == Path(save_to).resolve()):
            raise InputError(f"{path} is a run file. Export to another.")


def write_csv(run: Figures, path: StrPath) -> None:
    check_exports([path])
    write_text(path, to_csv(*as_table(masked_rows(run.rows))), FOR_EXCEL)


def write_json(run: Figures, path: StrPath) -> None:
    write_text(path, to_json(as_table(masked_rows(run.rows))[1], indent=1))


def _trec_id(text: str) -> str:
    """The text with its white space escaped, since TREC files are split there."""
    if MASK in text:
        raise InputError(f"The id {text!r} holds a secret. Masked, it could pass for another id.")
    escaped = (
        f"%{ord(c):02X}" if c.isspace() or c == "%" or not c.isprintable() else c for c in text
    )
    return "".join(escaped) or "%"


def write_trec(
    run: Figures, run_path: StrPath, qrels_path: StrPath, gold: str | None, pred: str | None
) -> None:
    fields = run.header.metadata.get("ranking", {"gold": "gold_doc_ids", "pred": "doc_ids"})
    check_exports([run_path, qrels_path])
    rankings, judgements = [], []
    for row in masked_rows(run.rows):
        if not row.scores:
            continue
        query = f"{row.index}-{row.repeat}" if run.header.repeats > 1 else row.index
        answers = gold_id_sets(get_field(row.example, gold or fields["gold"], "example"))[0]
        judgements += [f"{query} 0 {_trec_id(item)} 1\n" for item in dict.fromkeys(answers)]
        ranking = [] if row.error else get_answer(row.prediction, pred or fields["pred"])
        seen = set()
        # An empty ranking still needs a line, or trec_eval leaves its query out of the mean.
        for rank, item in enumerate(map(_trec_id, as_ids(ranking, "ranking") or [""]), start=1):
            # A duplicate takes up its rank, as in our metrics, but an id may stand only once.
            document = f"%duplicate{rank}" if item in seen else item
            seen.add(item)
            rankings.append(f"{query} Q0 {document} {rank} {-rank} {_trec_id(run.name)}\n")
    write_text(run_path, "".join(rankings))
    write_text(qrels_path, "".join(judgements))
