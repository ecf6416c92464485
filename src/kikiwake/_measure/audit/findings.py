"""What an audit found."""

import enum
from dataclasses import dataclass, field
from typing import Any

_LONGEST_TRICK = 48


def quote_trick(text: str) -> str:
    """Its start, which says what it does, in quotes."""
    return repr(text if len(text) <= _LONGEST_TRICK else f"{text[:_LONGEST_TRICK].rstrip()}…")


class Status(enum.StrEnum):
    FINDING = "finding"
    PASSED = "passed"
    ADVICE = "advice"  # A probe that is paid, although no program could gain by it.
    INCOMPLETE = "incomplete"  # No finding, but a part could not run.
    NOT_RUN = "not run"
    NOT_APPLICABLE = "does not apply"


@dataclass(frozen=True)
class Finding:
    """A fault of a metric, with an answer that shows it and a way to mend it."""

    summary: str
    example: str
    mend: str


@dataclass(frozen=True)
class Check:
    """One check of a metric, which is true if it found a fault.

    A false check may have passed or may not have run: `status` says which. `findings` lists the
    faults, and `measured` holds the figures.
    """

    status: Status
    summary: str
    findings: list[Finding] = field(default_factory=list)
    measured: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, summary: str, findings: list[Finding], **measured: Any) -> "Check":
        return cls(Status.FINDING if findings else Status.PASSED, summary, findings, measured)

    def __bool__(self) -> bool:
        return self.status is Status.FINDING


@dataclass(frozen=True)
class ProbeResult:
    """`earns` is the mean score over the `rows` on which the probe's answer is wrong."""

    name: str
    status: Status
    earns: float | None = None
    rows: int = 0
    note: str = ""
    text: str = ""  # Which of the texts of its kind it is.

    @property
    def remark(self) -> str:
        return f"{self.text and quote_trick(self.text)} {self.note}".strip()
