"""Regenerate the shipped `parody` profile, and its fits for each fold: `make profiles`."""

from kikiwake._sound.fitting.fit import describe_fit
from kikiwake._sound.phonetics.profile import SHIPPED_PROFILES, Profile
from kikiwake._tasks.benchmark.cross_validation import SHIPPED_FITS, save_fits, training_data
from kikiwake._tasks.benchmark.loaders import load_soramimi


def main() -> None:
    dataset = load_soramimi()
    fitter, pairs = training_data(dataset)
    fitted = describe_fit("soramimi-phonetic-search-dataset 0.0.24", len(pairs), len(dataset.words))
    path = SHIPPED_PROFILES / "parody.json"
    Profile(fitter.fit(pairs).weights, fitted).save(path)
    save_fits(dataset)
    print(f"Wrote {path} and {SHIPPED_FITS}")


if __name__ == "__main__":
    main()
