"""Cost profiles: a weight for each phonetic feature, kept as JSON."""

import functools
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, first_few, quote
from kikiwake._base.files import StrPath, check_version, read_json, write_text
from kikiwake._sound.phonetics.features import feature_grids, grids_for

# Costs are whole thousandths, so that equal distances tie exactly however they were summed.
UNITS_PER_COST = 1000
MAX_WEIGHT = 100
SHIPPED_PROFILES = Path(__file__).parent / "profiles"

_FORMAT = "kikiwake-profile"
_VERSION = 1


@dataclass(frozen=True, eq=False)
class Profile:
    """The cost of each way in which sounds differ, and `familiarity`: of being ten times rarer."""

    weights: Mapping[str, float]
    fitted: Mapping[str, Any] = field(default_factory=dict)
    familiarity: float = 0.0

    @functools.cached_property
    def costs(self) -> NDArray[np.int32]:
        """The cost in units of each edit [query sound, word sound]."""
        table = sum(
            grid * np.int32(round(self.weights[name] * UNITS_PER_COST))
            for name, grid in grids_for(self.weights).items()
        )
        return np.asarray(table, np.int32)

    def save(self, path: StrPath) -> None:
        document = {
            "format": _FORMAT,
            "version": _VERSION,
            "weights": dict(self.weights),
            "familiarity": self.familiarity,
            "fitted": dict(self.fitted),
        }
        write_text(path, json.dumps(document, ensure_ascii=False, indent=2) + "\n")


ProfileLike = StrPath | Profile


@functools.cache
def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED_PROFILES.glob("*.json"))


def load_profile(profile: ProfileLike) -> Profile:
    """A shipped profile by its name, or a profile file by its path."""
    if isinstance(profile, Profile):
        return profile
    if profile in shipped_names():
        return _load_shipped(profile)
    if not isinstance(profile, str | os.PathLike) or not Path(profile).is_file():
        raise InputError(
            f"Unknown profile {quote(str(profile))}. "
            f"Use {', '.join(shipped_names())}, or the path of a profile file."
        )
    status = Path(profile).stat()
    return _load_file(Path(profile).absolute(), (status.st_mtime_ns, status.st_size))


@functools.cache
def _load_shipped(name: str) -> Profile:
    path = SHIPPED_PROFILES / f"{name}.json"
    return _parse(json.loads(path.read_bytes()), path)


@functools.lru_cache(maxsize=8)
def _load_file(path: Path, _changes_when_edited: object) -> Profile:
    return _parse(read_json(path), path)


def _parse(document: Any, path: Path) -> Profile:
    document = check_version(document, path, _FORMAT, _VERSION)
    weights, fitted = document.get("weights"), document.get("fitted", {})
    if not isinstance(weights, dict) or not isinstance(fitted, dict):
        raise InputError(f'In {path}, "weights" and "fitted" must be JSON objects.')
    if unknown := sorted(weights.keys() - grids_for(weights).keys()):
        raise InputError(f"{path} has unknown features: {first_few(list(map(quote, unknown)))}.")
    if missing := sorted(feature_grids().keys() - weights.keys()):
        raise InputError(f"{path} has no weight for {first_few(missing)}.")
    familiarity = document.get("familiarity", 0.0)
    for name, weight in [*weights.items(), ("familiarity", familiarity)]:
        if type(weight) not in (int, float) or not 0 <= weight <= MAX_WEIGHT:
            raise InputError(
                f"In {path}, {name} must be a number from 0 to {MAX_WEIGHT}, not {quote(weight)}."
            )
    return Profile(weights, fitted, familiarity)
