import pytest

from kikiwake._sound.names import name_list, shared_parts


@pytest.fixture(scope="module")
def sounds_alone():
    """Turn the rules for names off, so that a result can be checked against plain distances."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shared_parts, "_THE_PAIR_ITSELF", 10**9)
        patch.setattr(name_list, "further_readings", lambda *_: [])
        yield
