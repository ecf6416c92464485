import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import kikiwake as kw
from kikiwake import metrics

CASES = [
    ("x+3", r"So \boxed{3 + x}.", 1),
    ("x+3", "The answer is 3+x. That took 2 steps.", 1),
    (r"\frac{\sqrt{2}}{2}", r"It is $\frac{1}{\sqrt{2}}$.", 1),
    (r"2 \pi r", r"2\pi r", 1),
    ("(3, 4)", "(3,4)", 1),
    (["1", "1/2"], "It is 0.5 metres.", 1),
    ("120", "5!", 1),
    ("(3, 4)", "(1, 4)", 0),
    ("3", "x+3", 0),
    ("3", "It is x+3", 0),
    ("3", "Let $x=3$. The answer is 5.", 0),
    ("3", "It is not $3$.", 0),
    ("3", r"From $3$ we get \boxed{\frac{}{", 0),
    ("400", "2 400", 0),
    ("6", "5 or 6", 0),
    ("3", "<think>3", 0),
    ("3", None, 0),
]


@pytest.mark.slow
def test_expressions_are_compared_from_threads():
    with ThreadPoolExecutor(4) as pool:
        scores = pool.map(lambda case: metrics.math_verify({"answer": case[0]}, case[1]), CASES)
    assert [(*case[:2], score) for case, score in zip(CASES, scores, strict=True)] == CASES


@pytest.mark.slow
@pytest.mark.parametrize("gold", [r"\frac{", "9:00", "1/0", ""])
def test_a_gold_that_cannot_be_parsed_is_an_error(gold):
    with pytest.raises(kw.InputError, match="cannot parse the gold"):
        metrics.math_verify({"answer": gold}, gold)


@pytest.mark.slow
def test_an_endless_sum_is_stopped_and_the_next_answer_is_scored():
    score = metrics.math_verify.using(timeout=1)({"answer": "1"}, r"\boxed{9^{9^{9^9}}}")
    assert (score, "could not work out" in score.feedback) == (0, True)
    assert metrics.math_verify({"answer": "1"}, "2/2") == 1


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "math_verify", None)
    with pytest.raises(ImportError, match=r"\[math\]"):
        metrics.math_verify({"answer": "1"}, "1")
