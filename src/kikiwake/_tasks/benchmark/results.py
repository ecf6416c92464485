"""What evaluating a ranking function gives, in the shapes of soramimi-phonetic-search-dataset."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass
class _OpenRecord:
    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Keys that are not fields go into `metadata`."""
        extra = dict(data)
        known = {f.name: extra.pop(f.name) for f in dataclasses.fields(cls) if f.name in extra}
        return cls(**known | {"metadata": extra | known.get("metadata", {})})


@dataclass
class PhoneticSearchResult:
    query: str
    ranked_words: list[str]
    positive_words: list[str]
    metadata: dict[str, Any] | None = None


@dataclass
class PhoneticSearchMetrics(_OpenRecord):
    recall: float
    execution_time: float
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass
class PhoneticSearchParameters(_OpenRecord):
    topn: int
    rank_func: str
    execution_timestamp: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)

    def attach_metadata(self, metadata: dict[str, Any]) -> Self:
        self.metadata |= metadata
        return self


@dataclass
class PhoneticSearchResults:
    parameters: PhoneticSearchParameters
    metrics: PhoneticSearchMetrics
    results: list[PhoneticSearchResult]

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(
            PhoneticSearchParameters.from_dict(data["parameters"]),
            PhoneticSearchMetrics.from_dict(data["metrics"]),
            [PhoneticSearchResult(**result) for result in data["results"]],
        )
