"""Whether a ranker was fitted on the queries that measure it, in words."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class FitNote(NamedTuple):
    term: str
    meaning: str


def fit_note(facts: Mapping[str, Any]) -> FitNote | None:
    """`facts` holds a run's `parameters` and `in_sample`. None if there is nothing to say."""
    parameters, in_sample = facts.get("parameters", {}), facts.get("in_sample", False)
    flatters = "so expect a lower score on new ones."
    if "folds" in parameters:
        return FitNote(
            "out of fold",
            "each query was ranked with weights that were fitted without it "
            f"({parameters['folds']} folds grouped by query, "
            f"mean of {len(parameters['seeds'])} seeds).",
        )
    if seen := parameters.get("queries_seen"):
        return FitNote(
            "in-sample", f"the prompt was optimised on {seen:,} of these queries, {flatters}"
        )
    if in_sample is None:
        return FitNote(
            "may be in-sample",
            "the weights were fitted on the soramimi queries, which were not installed to check "
            "against. If these are among them, expect a lower score on new ones.",
        )
    if not in_sample:
        return None
    if "shortlist" in parameters:
        return FitNote(
            "in-sample", f"the shortlist's profile was fitted on these queries, {flatters}"
        )
    return FitNote(
        "in-sample",
        f"the weights were fitted on these queries, {flatters} "
        "bench --cross-validate gives the fair figure.",
    )
