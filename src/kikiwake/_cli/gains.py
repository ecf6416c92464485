"""A before and after, as `tune` and `optimize` show it."""

from typing import TYPE_CHECKING, Any

from kikiwake._base.terminal import new_table, plain

if TYPE_CHECKING:
    from kikiwake._measure.runs.comparison import Comparison


def gain_as_json(gain: "Comparison") -> dict[str, Any]:
    names = ("metric", "before", "after", "difference", "interval", "p_value", "within_noise")
    return {name: getattr(gain, name) for name in (*names, "lower_is_better", "detectable_loss")}


def gains_table(gains: list[dict[str, Any]], before: str, after: str) -> Any:
    table = new_table(
        "metric", before, after, "difference", "95% CI", "p", "smallest loss caught", ""
    )
    for gain in gains:
        direction = " (lower is better)" if gain["lower_is_better"] else ""
        cells = [gain["metric"] + direction, f"{gain['before']:.3f}", f"{gain['after']:.3f}"]
        cells += [
            f"{gain['difference']:+.3f}",
            f"{gain['interval']:+.3f}",
            f"{gain['p_value']:.2g}",
            "none" if gain["detectable_loss"] is None else f"{gain['detectable_loss']:.2g}",
        ]
        table.add_row(*map(plain, cells), "within noise" if gain["within_noise"] else "")
    return table
