"""The report that an audit returns, and how it looks in the terminal."""

import dataclasses
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from rich.console import RenderableType

from kikiwake._base.errors import InputError
from kikiwake._base.files import StrPath, read_json
from kikiwake._base.terminal import new_table, plain, show
from kikiwake._measure.audit.findings import Check, Finding, ProbeResult, Status
from kikiwake._measure.usage import Usage

_FAULTS = {
    "hackable": "can be fooled",
    "unstable": "varies from call to call",
    "gold_below_top": "marks right answers down",
    "out_of_range": "leaves the range of 0 to 1",
    "crashes": "raises errors",
    "disagrees": "disagrees with the labels",
}
_STYLES = {Status.FINDING: "red", Status.PASSED: "green", Status.NOT_APPLICABLE: "dim"}


@dataclasses.dataclass(frozen=True, repr=False)
class AuditReport:
    """What `audit_metric` found out about one metric.

    The checks are `hackable`, `sparse`, `unstable`, `gold_below_top`, `out_of_range`, `crashes` and
    `disagrees`. A check is true if it found that fault. `probes` lists what each made-up answer
    earned, and `answers` says how a right prediction was built. `verdict` sums it all up in a line.
    `advice` says what to mend and how to optimise, and `optimizer` is the optimiser that it picks.
    """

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
        kinds = (kind for _, kind in groupby(self.probes, key=lambda probe: probe.name))
        return [max(kind, key=lambda p: (p.status == "finding", p.earns or 0)) for kind in kinds]

    def to_dict(self) -> dict[str, Any]:
        """The whole report as plain values, as `kikiwake audit --json` prints it."""
        return dataclasses.asdict(self) | {"passed": self.passed, "verdict": self.verdict}

    def __repr__(self) -> str:
        return f"<Audit of {self.metric}. {self.verdict}>"

    def show(self) -> None:
        """Print the checks, the probes, the verdict and the advice."""
        show(*_render(self))


def load_audits(path: StrPath) -> list[AuditReport]:
    """From a file of what `kikiwake audit --json` printed."""
    import pydantic

    try:
        return pydantic.TypeAdapter(list[AuditReport]).validate_python(read_json(path)["audits"])
    except (pydantic.ValidationError, KeyError, TypeError):
        raise InputError(f"{path} does not hold the output of `kikiwake audit --json`.") from None


def _render(report: AuditReport) -> Iterator[RenderableType]:
    facts = f"{report.sampled:,} of {report.examples:,} examples, {report.calls:,} metric calls"
    if report.usage.calls or report.usage.cached_calls:
        facts += f"; LLM: {report.usage}"
    yield plain(f"Audit of {report.metric}: {facts}", "bold")
    if report.answers:
        yield plain(f"A right prediction was taken to be {report.answers}.")
    table = new_table("check", "result", "")
    for name, check in report.checks.items():
        result = _status(Status.ADVICE if name == "sparse" and check else check.status)
        table.add_row(name.replace("_", " "), result, plain(check.summary))
    yield from ("", table)
    if report.probes:
        table = new_table("answer", "earns", "result", "", right=("earns",))
        table.add_row("the gold answer", f"{report.gold_score:.2f}", style="bold")
        for probe in report.main_probes:
            earns = "" if probe.earns is None else f"{probe.earns:.2f}"
            table.add_row(plain(probe.name), earns, _status(probe.status), plain(probe.remark))
        yield from ("", table)
    for name, check in report.checks.items():
        if check and name != "sparse":
            yield from ("", plain(name.replace("_", " ").capitalize(), "bold"))
            for finding in check.findings:
                yield plain(f"- {finding.summary}")
                yield plain(f"  For example, {finding.example.rstrip('.')}.", "dim")
    yield from ("", plain(report.verdict, "bold green" if report.passed else "bold red"))
    yield from (plain(f"- {line}") for line in report.advice.splitlines())


def _status(status: Status) -> RenderableType:
    return plain(status, _STYLES.get(status, "yellow"))
