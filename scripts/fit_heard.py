"""Regenerate the costs under which English is compared as it is heard.

    python scripts/fit_heard.py PAIRS_TSV

`measure_heard.py` describes the file, and scores the test part, which this script leaves out.
"""

from dataclasses import replace

from corpora import part_of
from measure_heard import load_pairs

from kikiwake._sound.fitting.fit import Fitter, Pair, describe_fit
from kikiwake._sound.phonetics.heard import HEARD_COSTS
from kikiwake._sound.phonetics.profile import Profile, load_profile
from kikiwake._sound.phonetics.query_readings import Heard, query_readings
from kikiwake._sound.phonetics.reading import read


def fit(pairs: list[tuple[str, str]]) -> Profile:
    """Each heard reading of a line should find its phrase before those of the other lines."""
    examples = [
        Pair(reading.kana, [read(heard)])
        for english, heard in pairs
        for reading in query_readings(english)
        if isinstance(reading, Heard)
    ]
    phrases = [read(heard) for _, heard in pairs]
    profile = Fitter(phrases).fit(examples, Profile(load_profile("hearing").weights))
    fitted = describe_fit("ozumin/soramimi 79ecf22", len(examples), len(phrases))
    return replace(profile, fitted=fitted)


if __name__ == "__main__":
    fit([pair for pair in load_pairs(__doc__) if part_of(pair[0]) != "test"]).save(HEARD_COSTS)
    print(f"Wrote {HEARD_COSTS}")
