import re
import string

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import kikiwake as kw
from kikiwake import metrics

PIECES = ["a", "an", "The", "cat", "Cat", "1,000", "-5", *".'’éİßＡ東_—  \n"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


def words(text):
    kept = "".join(character for character in text.lower() if character not in string.punctuation)
    return re.sub(r"\b(a|an|the)\b", " ", kept).split()


def f1(wanted, got, is_v2):
    if is_v2 and not (wanted and got):
        return float(wanted == got)
    shared = sum(min(wanted.count(word), got.count(word)) for word in set(got))
    return shared and 2 * shared / (len(wanted) + len(got))


@given(st.lists(TEXTS, min_size=1, max_size=3), TEXTS)
@example(["."], "")
@example(["the", "cat"], "")
@example([""], "cat")
def test_both_versions_follow_their_definitions(golds, answer):
    for version, is_v2 in [("squad", False), ("squad_v2", True)]:
        wanted = [words(gold) for gold in golds if words(gold) or not is_v2] or [[]]
        exact, overlap = (
            metric.using(normalise=version)({"answer": golds}, answer)
            for metric in (metrics.exact_match, metrics.token_f1)
        )
        assert exact == (words(answer) in wanted)
        assert overlap == pytest.approx(max(f1(gold, words(answer), is_v2) for gold in wanted))


def test_an_unanswerable_question_and_a_missing_answer():
    metric = metrics.token_f1.using(normalise="squad_v2")
    assert [metric({"answer": []}, answer) for answer in ["", "cat", None]] == [1, 0, 0]
    with pytest.raises(kw.InputError, match="normalise must be"):
        metrics.token_f1.using(normalise="nq")
