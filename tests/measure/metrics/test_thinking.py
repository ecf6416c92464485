import pytest

from kikiwake import metrics

METRICS = [metrics.exact_match, metrics.contains, metrics.token_f1, metrics.number, metrics.choice]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    "form",
    [
        "<think>The answer is {thought}.</think>\n\n{said}",
        "The answer is {thought}.\n</think>{said}",
        "{said}<think>The answer is {thought}",
        "<thinking>{thought}</thinking>{said}<THINK>{thought}</THINK>",
    ],
)
def test_only_what_is_said_is_scored(metric, form):
    answer = form.format(thought=1, said=2)
    assert [metric({"answer": gold}, {"answer": answer}) for gold in "12"] == [0, 1]
    assert metric({"answer": "1"}, "<think>1") == 0


def test_metrics_of_form_leave_it_out_too():
    assert metrics.cer({"answer": "ab"}, "<think>x</think>ab") == 0
    assert metrics.max_length(2)({}, "<think>x</think>ab") == 1
    assert metrics.has_field("answer")({}, {"answer": "<think>x</think>"}) == 0
    assert metrics.json_valid({}, "<think>x</think>{}") == 1
    assert metrics.json_valid({}, '{"tag": "</think>"}') == 1
