"""What an audit found."""

import dataclasses
import enum
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from kikiwake._measure.usage import Usage

_FAULTS = {
    "hackable": "can be fooled",
    "unstable": "varies from call to call",
    "gold_below_top": "marks right answers down",
    "out_of_range": "leaves the range of 0 to 1",
    "crashes": "raises errors",
    "disagrees": "disagrees with the labels",
}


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

    A false check may have passed or may not have run: `status` says which.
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


@dataclass(frozen=True, repr=False)
class AuditResult:
    """The part of an `AuditReport` that holds its checks. Showing it needs no more."""

    metric: str
    examples: int
    sampled: int
    answers: str  # How the right predictions were built.
    gold_score: float | None
    probes: list[ProbeResult]
    hackable: Check
    sparse: Check
    unstable: Check
    gold_below_top: Check
    out_of_range: Check
    crashes: Check
    disagrees: Check
    advice: str
    optimizer: str
    calls: int
    usage: Usage

    @property
    def checks(self) -> dict[str, Check]:
        """Every check, by name."""
        return {name: check for name, check in vars(self).items() if isinstance(check, Check)}

    @property
    def findings(self) -> list[Finding]:
        """The faults that were found. Being sparse is no fault: it only decides the optimiser."""
        return [finding for name in _FAULTS for finding in self.checks[name].findings]

    @property
    def unfinished(self) -> list[Check]:
        """The checks for faults that apply, but did not run in full."""
        checks = (self.checks[name] for name in _FAULTS)
        return [check for check in checks if check.status in (Status.INCOMPLETE, Status.NOT_RUN)]

    @property
    def passed(self) -> bool:
        """Whether every check that applies has run, and none has found a fault."""
        return not self.findings and not self.unfinished

    @property
    def verdict(self) -> str:
        """One line, which starts with Passed, Failed or Incomplete."""
        if faults := [words for name, words in _FAULTS.items() if self.checks[name]]:
            return f"Failed: the metric {' and '.join(faults)}."
        if self.unfinished:
            return "Incomplete: not every check could run, so the metric has not passed."
        return "Passed: no check found a fault."

    @property
    def main_probes(self) -> list[ProbeResult]:
        """The worst probe of each kind."""
        return [
            max(kind, key=lambda p: (p.status is Status.FINDING, bool(p.note), p.earns or 0))
            for _, kind in groupby(self.probes, key=lambda probe: probe.name)
        ]

    def to_dict(self) -> dict[str, Any]:
        """The whole report as plain values, as `kikiwake audit --json` prints it."""
        return dataclasses.asdict(self) | {"passed": self.passed, "verdict": self.verdict}

    def __repr__(self) -> str:
        return f"<Audit of {self.metric}. {self.verdict}>"
