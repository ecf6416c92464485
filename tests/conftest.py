import os
import subprocess
import sys

import pytest
from hypothesis import settings

# The reference package imports litellm, which would otherwise fetch prices from the network.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KIKIWAKE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cli(tmp_path):
    """Run the real command in a process of its own, from an empty folder."""

    def run(*args, **options):
        command = [sys.executable, "-P", "-m", "kikiwake", *map(str, args)]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False, **options
        )

    return run
