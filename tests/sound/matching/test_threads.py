import pytest

from kikiwake._sound.matching.threads import map_batches

WORDS = ["x" * (number * 7 % 11) + str(number) for number in range(500)]


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("count", [0, 1, 9, 500])
def test_results_keep_the_order_of_the_items(threads, count):
    found = map_batches(lambda batch: [word.upper() for word in batch], WORDS[:count], threads)
    assert found == [word.upper() for word in WORDS[:count]]


@pytest.mark.parametrize("bad", WORDS[:6])
def test_an_error_in_any_thread_reaches_the_caller(bad):
    def work(batch):
        if bad in batch:
            raise ValueError(bad)
        return list(batch)

    with pytest.raises(ValueError, match=bad):
        map_batches(work, WORDS, 3)
