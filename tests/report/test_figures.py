"""Each example counts once, for its own run, and a doubtful figure comes with a note."""

import dataclasses

import pytest
from playwright.sync_api import expect
from sklearn.metrics import f1_score

import kikiwake as kw
from kikiwake._report.boards import MOST_BASELINES, group_into_boards
from kikiwake._report.gaps import gaps_by_baseline
from kikiwake._report.subsets import split
from kikiwake._report.summary import summarise

MISSING = object()


def devset_of(subsets):
    return [
        {"n": n, "answer": "yes"} | ({} if subset is MISSING else {"subset": subset})
        for n, subset in enumerate(subsets)
    ]


def test_each_run_has_its_own_subset_counts(open_report, run_of):
    devset = devset_of(["a"] * 10 + ["b"] * 10 + ["c"] * 10)
    whole = run_of(devset, lambda n: "yes" if n % 2 else "no", "whole")
    short = run_of(devset, lambda n: "yes" if n < 12 else 1 / 0, "short", max_errors=1)
    page = open_report([whole, short])
    expect(page.locator(".subsets:visible td .by-run > div")).to_contain_text(
        [
            *("0.500 [0.224, 0.776] 10 examples", "1.000 [0.783, 1.000] 10 examples"),
            *("0.500 [0.224, 0.776] 10 examples", "0.667 [0.177, 0.961] 3 examples"),
            *("0.500 [0.224, 0.776] 10 examples", "2 0 examples"),
        ]
    )
    expect(page.locator(".gap:visible").first).to_contain_text("on 13 examples")


@pytest.mark.parametrize(
    ("subsets", "sizes", "note"),
    [
        ([None] * 10 + [""] * 10 + ["a"] * 5, [5, 20], "missing or empty in 20 examples"),
        (["a", "a", "b", MISSING], [2, 1, 1], "missing or empty in 1 example,"),
        (["(none)", "(none)", None, " "], [2, 2], "missing or empty in 2 examples"),
        ([1, "1", True, [1], 0], [2, 1, 1, 1], None),
        ([*range(57), 56], [1] * 49 + [2, 7], "has 57 values"),
        (["a", "a"], [], "Every example has the same subset"),
        ([MISSING, None], [], None),
    ],
)
def test_every_example_falls_in_one_subset(run_of, subsets, sizes, note):
    (board,) = group_into_boards([run_of(devset_of(subsets), lambda n: "yes", "a")], None)
    found = split(board, None)
    assert [len(subset.samples["exact_match"][1].scores) for subset in found.subsets] == sizes
    assert [note in text for text in found.notes] == ([True] if note else [])


def test_the_notes_on_subsets_are_in_the_report(open_report, run_of):
    run = run_of(devset_of([*range(57), MISSING]), lambda n: "yes", "a")
    for by in (None, "subset"):
        page = open_report([run], by=by)
        expect(page.locator(".note")).to_contain_text(["has 57 values", "empty in 1 example"])
        expect(page.locator(".subsets:visible tbody tr")).to_have_count(52)
    with pytest.raises(kw.InputError, match="No example has the field 'subsets'"):
        open_report([run], by="subsets")


def test_two_metrics_that_share_a_name_warn_in_both(cli, tmp_path, open_page, run_of):
    metrics = {"a": kw.metrics.exact_match, "b": kw.metrics.contains, "c": kw.metrics.exact_match}
    for name, metric in metrics.items():
        run = run_of(devset_of("xy"), lambda n: "yes indeed", name, {"right": metric})
        run.save(tmp_path / "runs" / f"{name}.jsonl")
    warning = "right gave the same prediction different scores in 'a' and 'b'"
    assert cli("report", "runs", "--out", "r.html").stderr.count(warning) == 1
    assert cli("compare", "runs", "--report", "r.html").stderr.count(warning) == 1
    page = open_page((tmp_path / "r.html").as_uri())
    expect(page.locator(".warning")).to_contain_text(warning)
    expect(page.locator("tr:has(.gap:visible .bad) .name")).to_have_text(["2 b"])


def test_runs_with_other_metrics_or_no_rows_share_a_board(open_report, run_of):
    devset = devset_of("xy")
    first = run_of(devset, lambda n: "yes", "first")
    second = run_of(devset, lambda n: "no", "second", kw.metrics.token_f1)
    empty = kw.Run(dataclasses.replace(first.header, name="empty"), [])
    page = open_report([first, second, empty])
    exact_match, token_f1 = page.locator(".leaderboard tbody").all()
    expect(exact_match).to_contain_text("Not measured in 2 second.")
    expect(exact_match).to_contain_text("2 not run")
    expect(token_f1.get_by_role("link")).to_have_text(["2 worse"])
    expect(open_report([empty]).get_by_role("status")).to_have_text("No example matches.")


def test_macro_f1_is_macro_f1_in_gaps_and_subsets(run_of):
    golds, first, second = "aaaaaabbbcbc", "aaaaaaaababc", "aaaaabbbbcaa"
    devset = [{"n": n, "label": gold, "subset": n % 2} for n, gold in enumerate(golds)]
    one = run_of(devset, lambda n: first[n], "one", kw.metrics.macro_f1)
    two = run_of(devset, lambda n: second[n], "two", kw.metrics.macro_f1)
    (board,) = group_into_boards([one, two], None)
    ours, expected = gaps_by_baseline(board, "macro_f1", False)[2][1], kw.compare(two, one)
    assert ours.comparison.interval == pytest.approx(expected.interval)
    assert ours.comparison.p_value == expected.p_value
    assert split(board, None).subsets[1].samples["macro_f1"][2].value == pytest.approx(
        f1_score(list(golds[1::2]), list(second[1::2]), average="macro")
    )


def test_many_runs_all_have_a_gap_but_only_the_first_are_baselines(open_report, run_of):
    runs = [run_of(devset_of("xy"), lambda n: "yes", f"r{n}") for n in range(MOST_BASELINES + 2)]
    page = open_report(runs, f"#baseline={MOST_BASELINES}")
    expect(page.locator(".note")).to_contain_text(f"Only the first {MOST_BASELINES} runs")
    expect(page.locator(".gap:visible")).to_have_count(2 * (len(runs) - 1))


@pytest.mark.parametrize(
    ("cost", "seconds", "charted"),
    [(0.01, 1.0, []), (0.01, 1.01, []), (0.02, 1.0, ["cost"]), (0.02, 3.0, ["cost", "latency"])],
)
def test_cost_and_latency_are_charted_where_runs_differ_in_them(run_of, cost, seconds, charted):
    def run_with(cost, seconds):
        run = run_of(devset_of("xy"), lambda n: {"answer": "yes", "llm_cost": cost}, "a")
        return kw.Run(run.header, [dataclasses.replace(row, seconds=seconds) for row in run.rows])

    (board,) = group_into_boards([run_with(0.01, 1.0), run_with(cost, seconds)], None)
    titles = [chart.title for chart in summarise(board, None).charts]
    assert titles == [f"exact_match against {objective}" for objective in charted]


def test_unscored_rows_count_against_the_metric_that_failed(open_report, run_of):
    metrics = {"first": lambda example, pred: 1, "second": lambda example, pred: 1 / (pred % 3)}
    run = run_of(devset_of("xxxxyy"), lambda n: n, "a", metrics)
    assert run.shortfall == "2 unscored by second"
    page = open_report([run])
    first, second = page.locator(".leaderboard tbody").all()
    expect(first).not_to_contain_text("unscored")
    expect(page.locator(".subsets:visible")).not_to_contain_text("unscored")
    expect(page.locator("option[value=failed]")).to_have_text("failed or unscored (0)")
    second.get_by_role("link", name="2 unscored").click()
    expect(page.locator(".card .row")).to_have_text(["#0", "#3"])
    expect(page.locator(".card .bad")).to_contain_text(["second: ZeroDivisionError"] * 2)
    expect(page.locator(".subsets:visible .bad")).to_have_text(["2 unscored"])


def test_each_metric_is_shown_on_its_own_scale(open_report, run_of):
    def metric(*scores, **options):
        return kw.metrics.metric(**options)(lambda example, pred: scores[pred])

    cases = {
        "stars": (metric(1, 2, 5, 4), "5, the best seen (1)", 50),
        "percent": (metric(0, 100, 100, 100), "100, the best seen (3)", 75),
        "log": (metric(-8, -2, -2, -2), "-2, the best seen (3)", 75),
        "errors": (metric(1, 1, 5, 1, lower_is_better=True), "1, the best seen (3)", 25),
        "share": (metric(0.2, 0.2, 0.6, 0.6), "scored 1 (0)", 40),
        "worst stars": (metric(1, 1, 1, 1), "scored 1 (4)", 100),
    }
    metrics = {name: case[0] for name, case in cases.items()}
    page = open_report([run_of(devset_of("xxxx"), lambda n: n, "a", metrics)])
    expect(page.locator(".metric").first).to_contain_text("scores seen: 1 to 5")
    for position, (name, (_, best, place)) in enumerate(cases.items()):
        page.locator(".examples [name=metric]").select_option(name)
        expect(page.locator("option[value=full]")).to_have_text(best)
        assert page.locator(".mean").nth(position).evaluate("bar => bar.style.left") == f"{place}%"


def test_a_failed_row_is_never_the_best_and_its_score_is_the_one_shown(
    cli, tmp_path, open_report, run_of
):
    seconds = kw.metrics.metric(lambda example, pred: pred, lower_is_better=True, name="seconds")
    devset = devset_of("xxxx")
    working = run_of(devset, lambda n: 1000 * n + 1234, "working", seconds)
    crashing = run_of(devset, lambda n: [10][n], "crashing", seconds)
    page = open_report([crashing])
    expect(page.locator("option[value=full]")).to_have_text("10, the best seen (1)")
    page = open_report([working, crashing])
    expect(page.locator("body")).to_contain_text("3 failed (scored 4234)")
    working.save(tmp_path / "a.jsonl")
    crashing.save(tmp_path / "b.jsonl")
    compared = cli("compare", tmp_path / "a.jsonl", tmp_path / "b.jsonl")
    assert "Of the rows of crashing: 3 failed." in compared.stdout


def test_a_gap_explains_its_terms_in_its_own_figures(open_report, three_runs):
    result, _ = kw.compare(*three_runs)
    gap = open_report(three_runs).locator("tr:has-text('2 after') .gap:visible").first
    gap.locator("summary").click()
    for words in [
        f"{result.difference:+.3f} with probability {result.uncorrected_p_value:.3g}",
        "With 2 runs against one baseline",
        '"Within noise" means',
        f"truly worse by {result.detectable_loss:.2g} or more, 300 examples",
    ]:
        expect(gap).to_contain_text(words, use_inner_text=True)
