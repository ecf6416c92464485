"""The word lists and profiles that a server offers, by name. A client can reach nothing else."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from kikiwake._base.errors import quote
from kikiwake._measure.metrics.metric import distinct_names
from kikiwake._sound.index import Index
from kikiwake._sound.lists.builtin import LIST_NAMES, needs_building
from kikiwake._sound.phonetics.profile import Profile, load_profile, shipped_names
from kikiwake._web.choices import filters_of
from kikiwake._web.own_lists import OwnLists
from kikiwake._web.problems import refusal

_DEFAULT_PROFILE = "parody"


class Catalog:
    def __init__(
        self,
        given_lists: Mapping[str, Index],
        given_profiles: Mapping[str, Profile],
        first: str | None,
    ) -> None:
        """The first list and the first profile are the defaults."""
        self._open = dict(given_lists)
        self._locks = {name: threading.Lock() for name in LIST_NAMES}
        self.list_names = list(dict.fromkeys([*filter(None, [first]), *given_lists, *LIST_NAMES]))
        self.builtin_names = [name for name in LIST_NAMES if name not in given_lists]
        self.own_lists = OwnLists()
        names = dict.fromkeys([*given_profiles, _DEFAULT_PROFILE, *shipped_names()])
        self.profiles = {name: given_profiles.get(name) or load_profile(name) for name in names}
        self.filters = {name: filters_of(index) for name, index in given_lists.items()}

    def index(self, name: str | None) -> Index:
        name = name or self.list_names[0]
        if name not in self._open:
            if own := self.own_lists.get(name):
                return own
            if name not in self._locks:
                known = list(dict.fromkeys([*self._open, *LIST_NAMES]))
                cause = f"Unknown word list {quote(name)}. Use {', '.join(known)}."
                raise refusal("unknown_list", cause, name=name, known=known)
            with self._locks[name]:
                self._open[name] = self._open.get(name) or Index.builtin(name)
        return self._open[name]

    def list_to_build(self, name: str | None) -> str | None:
        """The list's name, if it is a built-in one that has yet to be built."""
        name = name or self.list_names[0]
        if name in LIST_NAMES and name not in self._open and needs_building(name):
            return name
        return None

    def profile(self, name: str | None) -> Profile:
        name = name or next(iter(self.profiles))
        if name not in self.profiles:
            cause = f"Unknown profile {quote(name)}. Use {', '.join(self.profiles)}."
            raise refusal("unknown_profile", cause, name=name, known=list(self.profiles))
        return self.profiles[name]


def name_files(paths: Sequence[Path]) -> dict[str, Path]:
    """By their last part alone, so that the page shows nothing of the machine's folders."""
    return dict(zip(distinct_names([path.name for path in paths]), paths, strict=True))
