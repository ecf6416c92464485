import gc
import os
import signal
import tempfile

import pytest
from command import run_in_new_process, run_in_this_process
from hypothesis import settings
from llm_server import ScriptedServer

pytest_plugins = ["browser"]

# The reference package imports litellm, which would otherwise fetch its tables from the network.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
# No test may find a real key or endpoint, in the environment or in a .env file.
os.environ["LITELLM_MODE"] = "PRODUCTION"
for name in list(os.environ):
    if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL")) and "KIKIWAKE" not in name:
        del os.environ[name]
_dspy_cache = tempfile.TemporaryDirectory()
os.environ["DSPY_CACHEDIR"] = _dspy_cache.name

# A shell's background job ignores Ctrl-C, and so would the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The workers fill the cores already, so BLAS's own threads would only spin.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# The libraries load millions of objects that never die, and each full collection visits them all.
gc.set_threshold(200_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def built_lists(tmp_path_factory):
    """The folder of built-in lists. All workers share it, so a test must not change its files."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "lists"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(scope="session", autouse=True)
def isolated_cache(tmp_path_factory, built_lists):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        (folder / "lists").symlink_to(built_lists)
        patch.setenv("KIKIWAKE_CACHE_DIR", str(folder))
        yield folder


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A scripted LLM server that OpenAI's usual variables point to, and an empty reply cache."""
    with ScriptedServer() as running:
        monkeypatch.setenv("KIKIWAKE_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setenv("OPENAI_API_KEY", running.key)
        yield running


@pytest.fixture
def cli(tmp_path):
    """Run the real command from an empty folder. The options are those of `subprocess.run`.

    It runs in this process, unless an option such as `env` needs a new one.
    """

    def run(*args, **options):
        if options.keys() <= {"input", "stdin"}:
            return run_in_this_process(args, tmp_path, **options)
        return run_in_new_process(args, tmp_path, **options)

    return run
