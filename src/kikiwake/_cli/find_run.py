"""The work of `kikiwake find` on its files: search each, write its copy, and say what was done."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kikiwake._base.errors import InputError
from kikiwake._base.terminal import tell
from kikiwake._cli import find_view
from kikiwake._cli.find_changes import Found, placed
from kikiwake._cli.find_copies import write_copy
from kikiwake._cli.find_files import Source, read_source
from kikiwake._cli.find_review import update_review
from kikiwake._cli.options import apart_from
from kikiwake._sound.find.options import FindOptions
from kikiwake._sound.index import Index


@dataclass
class FindRun:
    """`listed` is what is shown. `places` and `refused` are what the review file counts."""

    index: Index
    job: FindOptions
    review: Path | None
    copies: dict[Path | None, Path | None]  # Each text's, with --replace. None is standard output.
    out: Path | None
    listed: list[find_view.Listed] = field(default_factory=list)
    places: list[Found] = field(default_factory=list)
    refused: list[Found] = field(default_factory=list)

    def take(self, source: Source) -> None:
        name, text = source.name, source.text
        options: dict[str, Any] = vars(self.job)
        if not (self.copies or self.review):
            self.listed.append((name, text, self.index.find(text, **options)))
            return
        decisions = self.review if self.review and self.review.exists() else None
        mended = self.index.mend(text, **options, decisions=decisions, file=name)
        # The review gets these even if the copy cannot be written.
        self.places += placed(name, text, mended.changes, is_changed=True)
        self.places += placed(name, text, mended.doubtful, is_changed=False)
        self.refused += placed(name, text, mended.refused, is_changed=False)
        shown = mended.changes[:]
        if self.copies:
            copy = self.copies[source.path]
            write_copy(source, mended, copy, is_named=copy == self.out)
        else:
            shown[:] = sorted([*shown, *mended.doubtful], key=lambda match: match.start)
        self.listed.append((name, text, shown))

    def take_each(self, paths: Sequence[Path], encoding: str | None) -> list[str]:
        """Gives the files that failed. One that fails loses no other's results."""
        self.index.find("", **vars(self.job))  # A wrong option is the fault of no file.
        failed = []
        for path in paths:
            try:
                self.take(read_source(path, encoding))
            except InputError as error:
                tell(f"error: {error}" if str(path) in str(error) else f"error: {path}: {error}")
                failed.append(str(path))
        return failed

    def report(self, form: str, is_several: bool) -> None:
        if self.review:  # This goes first, since a reader such as head may cut the listing short.
            rows = update_review(self.review, self.places, self.refused)
        count = f"{sum(len(matches) for _, _, matches in self.listed):,}."
        files = f" Files: {len(self.listed):,}." if is_several else ""
        if self.copies:
            where = self._show_changes(form, is_several)
            tell(f"Changes: {count}{files}{where}")
        else:
            find_view.write(self.listed, form, self.out, is_several)
            sure = f" with a confidence of {self.job.min_confidence} or more"
            where = f" Wrote them to {self.out}." if self.out else ""
            tell(f"Matches{'' if self.review else sure}: {count}{files}{where}")
        doubtful = sum(not found.is_changed for found in self.places)
        left = f"Doubtful matches {'left unchanged' if self.copies else 'in all'}: {doubtful:,}."
        if self.review:
            tell(f"{left} Refused by your decisions: {len(self.refused):,}.\n{rows}")
            again = "run this again" if self.copies else "run this again with --replace"
            if doubtful or not self.copies:
                tell(f"Write yes, no or never in its decision column, and {again}.")
        elif self.copies:
            tell(f"{left} To decide on them, add --review review.csv." if doubtful else left)

    def _show_changes(self, form: str, is_several: bool) -> str:
        """Gives a sentence on where the copies are."""
        copy = next(iter(self.copies.values()))
        if copy is None:
            find_view.tell_changes(self.places)
            return ""
        with nullcontext() if is_several else apart_from(copy):
            find_view.write(self.listed, form, None, is_several)
        if not is_several:
            return f" Wrote the mended copy to {copy}."
        where = f"in {self.out}" if self.out else f"beside them, named like {copy.name}"
        return f" Their mended copies are {where}."
