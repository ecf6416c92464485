"""The first search, from empty caches, and whether a later job has anything left to compile.

Give it the `src` folder of another version, and it times the two in turns.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]
EXAMPLES = REPOSITORY / "examples"
JOBS = [
    ["search", "足音"],
    ["parody", "--line", "兎追いしかの山"],
    ["find", str(EXAMPLES / "meeting.srt"), "--words", str(EXAMPLES / "glossary.csv")],
    ["pairs", str(EXAMPLES / "glossary.csv")],
]


def time_jobs(source: Path) -> float:
    """Prints the time of each job, and returns that of the first."""
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        folders = {"PYTHONPATH": str(source), "KIKIWAKE_CACHE_DIR": cache, "NUMBA_CACHE_DIR": cache}
        for job in JOBS:
            command, start = [sys.executable, "-m", "kikiwake", *job], time.perf_counter()
            done = subprocess.run(
                command, env=os.environ | folders, check=True, capture_output=True
            )
            seconds.append(time.perf_counter() - start)
            compiled = " (it compiled)" if b"Compiling" in done.stderr else ""
            print(f"{job[0]} {seconds[-1]:.1f} s{compiled}", end="; ")
    print(source)
    return seconds[0]


def main() -> None:
    sources = [REPOSITORY / "src", *map(Path, sys.argv[1:2])]
    turns = [[time_jobs(source) for source in sources] for _ in range(3)]
    if len(sources) == 2:
        print("share of the other's time:", *(f"{ours / theirs:.2f}" for ours, theirs in turns))


if __name__ == "__main__":
    main()
