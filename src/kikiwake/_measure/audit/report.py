"""The report that an audit returns, and how it looks in the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from kikiwake._base.errors import InputError
from kikiwake._base.files import StrPath, read_json
from kikiwake._base.terminal import new_table, plain, show
from kikiwake._measure.audit.findings import AuditResult, Status

_STYLES = {Status.FINDING: "red", Status.PASSED: "green", Status.NOT_APPLICABLE: "dim"}


class AuditReport(AuditResult):
    """What `audit_metric` found out about one metric.

    The checks are `hackable`, `sparse`, `unstable`, `gold_below_top`, `out_of_range`, `crashes` and
    `disagrees`. A check is true if it found that fault. `probes` lists what each made-up answer
    earned, and `answers` says how a right prediction was built. `verdict` sums it all up in a line.
    `advice` says what to mend and how to optimise, and `optimizer` is the optimiser that it picks.
    """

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


def _render(report: AuditResult) -> Iterator[RenderableType]:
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
            note = plain(f"{probe.text} {probe.note}".strip())
            table.add_row(plain(probe.name), earns, _status(probe.status), note)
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
