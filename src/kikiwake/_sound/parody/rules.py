"""What a parody may use, and what each thing costs."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, require_within
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.matching.bounds import MAX_MORA_WEIGHT
from kikiwake._sound.matching.matcher import Prior
from kikiwake._sound.parody.options import ParodyOptions
from kikiwake._sound.parody.sung_line import SungLine
from kikiwake._sound.phonetics.alignment import deletion_cost
from kikiwake._sound.phonetics.heard import profile_for_heard
from kikiwake._sound.phonetics.profile import UNITS_PER_COST, Profile, load_profile

Weights = NDArray[np.float64]


class Rules(NamedTuple):
    """The options, and what is worked out from them for one song. Costs are in whole units."""

    options: ParodyOptions
    lexicon: Lexicon
    profile: Profile
    prior: Prior | None
    allowed: NDArray[np.bool_]  # This changes as the song uses words up.
    word_cost: int
    cut_cost: int
    gap_cost: int  # What a gap costs besides its share of the deletion cost.

    def of(self, line: SungLine) -> "Rules":
        """A listener is unsure of English sounds, so a line of English has costs of its own."""
        return self._replace(profile=_for_english(self.profile)) if line.is_english else self


@functools.lru_cache(maxsize=8)
def _for_english(profile: Profile) -> Profile:
    """Those costs on the scale of this profile, so that `word_cost` keeps its meaning."""
    heard = profile_for_heard(profile)
    scale = deletion_cost("カナ", profile) / deletion_cost("カナ", heard)
    return replace(heard, weights={name: cost * scale for name, cost in heard.weights.items()})


def rules_for(lexicon: Lexicon, options: ParodyOptions) -> Rules:
    profile = load_profile(options.profile)
    prior, allowed = lexicon.prior(options.familiarity, profile), lexicon.allowed(options.where)
    word_cost = round(options.word_cost * UNITS_PER_COST)
    return Rules(
        options,
        lexicon,
        profile,
        prior,
        np.ones(len(lexicon), np.bool_) if allowed is None else allowed.copy(),
        word_cost,
        round(options.cut_cost * UNITS_PER_COST),
        # A gap pays as the rarest word does, so that familiarity never drives words out.
        word_cost + (int(prior.costs.max()) if prior else 0),
    )


def weights_by_sound(
    weights: Mapping[int, Sequence[float]], line_numbered: Callable[[int], SungLine]
) -> dict[object, Weights]:
    """The weights that the writer gave by line number, under each line's `sound`."""
    if not isinstance(weights, Mapping):
        raise InputError("weights maps a line's number to a list, as in {1: [2, 2, 1, 1]}.")
    found: dict[object, Weights] = {}
    for number, of_morae in weights.items():
        line = line_numbered(number)
        if not isinstance(of_morae, Sequence | np.ndarray) or len(of_morae) != len(line.morae):
            raise InputError(
                f"Line {number} needs {len(line.morae)} weights, one for each of "
                f"{' '.join(line.morae)}."
            )
        for weight in of_morae:
            require_within("A mora's weight", weight, MAX_MORA_WEIGHT)
        found[line.sound] = np.array(of_morae, np.float64)
    return found
