"""The report finds what a change broke, and its address holds the view."""

import itertools
import random

import pytest
from playwright.sync_api import expect
from rapidfuzz.distance import LCSseq

import kikiwake as kw


def rows_shown(page):
    return [int(text.removeprefix("#")) for text in page.locator(".card .row").all_inner_texts()]


def choose(page, **choices):
    for name, value in choices.items():
        page.locator(f".examples [name={name}]").select_option(str(value))


def test_one_click_shows_what_compare_says_got_worse(cli, tmp_path, open_page, three_runs):
    for run in three_runs[:2]:
        run.save(tmp_path / f"{run.name}.jsonl")
    files = ["before.jsonl", "after.jsonl"]
    done = cli("compare", *files, "--metric", "token_f1", "--report", "r.html")
    assert "10 better, 14 worse" in done.stdout
    page = open_page((tmp_path / "r.html").as_uri(), offline=True)
    expect(page.locator(".metric")).to_have_text(["token_f1", "exact_match"])
    page.get_by_role("link", name="14 worse").first.click()
    assert rows_shown(page) == list(range(5, 279, 21))
    before, after = page.locator(".card").first.locator(".result").all()
    expect(before.locator(".score")).to_have_text(["token_f1 1.000", "exact_match 1.000"])
    expect(after.locator(".score")).to_have_text(
        ["token_f1 0.500 ▼ 0.500", "exact_match 0.000 ▼ 1.000"]
    )
    expect(after).to_contain_text("town 5")
    expect(after).to_be_in_viewport()
    assert before.bounding_box()["y"] == after.bounding_box()["y"]


def test_every_baseline_and_metric_agrees_with_compare(open_report, three_runs):
    page = open_report(three_runs)
    numbers = {run.name: number for number, run in enumerate(three_runs, start=1)}
    for baseline in three_runs:
        others = [run for run in three_runs if run is not baseline]
        for position, metric in enumerate(baseline.metric_names):
            for result in kw.compare(baseline, *others, metric=metric):
                run = numbers[result.candidate]
                choose(page, baseline=numbers[baseline.name], metric=metric, run=run, show="worse")
                lines = page.locator(".leaderboard tbody").nth(position).locator("tr")
                line = " ".join(lines.filter(has_text=result.candidate).inner_text().split())
                worse = [change.row for change in result.changed if change.after < change.before]
                better = len(result.changed) - len(worse)
                assert f"{result.difference:+.3f} {result.interval:+.3f}" in line
                assert f"on {result.paired} examples, p = {result.p_value:.3g}" in line
                assert ("within noise" in line) == result.within_noise
                assert line.endswith(f" {len(worse)} worse {better} better")
                assert rows_shown(page) == worse[:50]
                assert page.locator("[name=show] option").all_inner_texts()[1:5] == [
                    f"worse ({len(worse)})",
                    f"better ({better})",
                    f"changed ({len(result.changed)})",
                    f"not compared ({result.left_out})",
                ]


def test_rounding_is_no_change_and_an_unscored_row_is_no_loss(open_report, run_of):
    devset, metric = [{"n": n} for n in range(4)], {"m": lambda example, pred: pred}
    before = run_of(devset, lambda n: [0.1 + 0.2, 0.5, 1, 0][n], "before", metric)
    after = run_of(devset, lambda n: [0.3, 0.4999999, None, 0][n], "after", metric)
    page = open_report([before, after], "#show=worse")
    assert rows_shown(page) == [1]
    expect(page.locator(".card .worse")).to_have_text("▼ 1e-7")
    choose(page, show="failed")
    assert rows_shown(page) == [2]
    expect(page.locator(".card .score")).to_have_text(["m 1.000", "m unscored"])


def test_a_link_a_reload_and_back_restore_the_view(open_report, open_page, three_runs):
    def view_of(page):
        choices = page.locator("select, input").evaluate_all("all => all.map(one => one.value)")
        return choices, page.locator(".leaderboard").inner_text(), rows_shown(page)

    page = open_report(three_runs)
    views = [view_of(page)]
    for step in [
        lambda: page.get_by_role("button", name="Next").last.click(),
        lambda: choose(page, baseline=2),
        lambda: choose(page, metric="token_f1"),
        lambda: choose(page, show="better"),
        lambda: page.get_by_label("Find").press_sequentially("town 1"),
    ]:
        step()
        assert view_of(page) not in views
        views.append(view_of(page))
    assert view_of(open_page(page.url)) == views[-1]
    page.reload()
    assert view_of(page) == views[-1]
    page.goto(page.url.partition("#")[0] + "?elsewhere")
    for view in reversed(views):
        page.go_back()
        assert view_of(page) == view


def test_an_address_that_makes_no_sense_gives_the_default_view(open_report, three_runs):
    page = open_report(three_runs[:1], "#baseline=9&show=worse&metric=x&order=%&page=99")
    expect(page.get_by_role("status")).to_have_text("251–300 of 300")


@pytest.mark.parametrize("tail", ["", " So it goes." * 200])
def test_long_answers_show_where_they_differ_and_open_whole(open_report, run_of, tail):
    opening = "𠮷野家。" * 300 + "ﾊﾘﾈｽﾞﾐ" + "𠮷野家。" * 300
    devset = [{"n": 0, "answer": "Tokyo"}]
    page = open_report(
        [
            run_of(devset, lambda n: opening + "Paris" + tail, "a"),
            run_of(devset, lambda n: opening + "Rome" + tail, "b"),
        ]
    )
    answer = page.locator(".result .field:not(.reason)").last
    expect(page.locator(".field:not(.reason) .differs")).to_have_text(["Paris", "Rome"])
    assert len(answer.inner_text()) < 600
    assert answer.evaluate("node => node.textContent.isWellFormed()")
    page.get_by_label("Find").fill("はりねずみ")
    expect(answer.locator("mark")).to_have_text("ﾊﾘﾈｽﾞﾐ")
    answer.get_by_role("button").first.click()
    page.reload()
    assert answer.text_content() == f"prediction {opening}Rome{tail}"


@pytest.mark.parametrize("wrap", [str, lambda text: {"answer": text}])
def test_a_long_answer_shows_where_it_differs_from_its_gold(open_report, run_of, wrap):
    def text(city):
        return "So it goes. " * 200 + city + " It is so." * 200

    devset = [{"n": 0, "answer": text("Paris")}]
    page = open_report([run_of(devset, lambda n: wrap(text("Rome")), "a")])
    expect(page.locator(".field:not(.reason) .differs")).to_have_text(["Paris", "Rome"])


def test_find_takes_row_numbers_and_either_kana(open_report, run_of):
    words = ["トウキョウ", "おおさか", "route 3", "C++ (new)", "ｶﾞｽ"]
    devset = [{"n": word, "answer": word} for word in words]
    page = open_report([run_of(devset, lambda n: n, "a", {"m": lambda example, pred: 1})])
    for query, rows in {
        "とうきょう": [0],
        "オオサカ": [1],
        "がす": [4],
        "c++ (": [3],
        "3": [3, 2],
        "#3": [3],
        "＃０": [0],
        "row 4": [4],
        "#9": [],
    }.items():
        page.get_by_label("Find").fill(query)
        assert rows_shown(page) == rows, query


def test_a_shuffled_run_pairs_and_a_higher_error_rate_is_worse(open_report, run_of):
    devset = [{"n": n, "answer": "abcd"} for n in range(8)]
    before = run_of(devset, lambda n: "abxx" if n == 1 else "abcd", "before", kw.metrics.cer)
    shuffled = [{"n": 8, "answer": "abcd"}, *devset[::-1]]
    after = run_of(shuffled, lambda n: "abcx" if n in (2, 5) else "abcd", "after", kw.metrics.cer)
    page = open_report([before, after])
    expect(page.locator(".metric")).to_have_text(["cer (lower is better)"])
    expect(page.locator(".leaderboard .name").first).to_contain_text("after")
    page.get_by_role("link", name="2 worse").first.click()
    assert rows_shown(page) == [2, 5]
    expect(page.locator(".card .is-worse .worse")).to_have_text(["▲ 0.250"] * 2)


def test_every_difference_between_long_texts_stays_in_view(open_report, run_of):
    english = " ".join(f"Line {n} is about the library." for n in range(90))
    japanese = "".join(f"第{n}章は図書館の規則について述べる" for n in range(90))  # No full stops.
    added = " ".join(f"Extra{n}" for n in range(60))
    edited = english.replace("20 is", "20 was").replace("45 is", f"45 {added} is")
    texts = [
        (english, edited.replace("Line 70 is about the library. ", ""), english),
        (
            japanese,
            japanese.replace("30章は図書", "30章は博物").replace("60章は", "60節は"),
            japanese,
        ),
        ("No idea.", english, english.replace("50 is", "50 seems")),
        (english, japanese, english),
    ]

    def run(side):
        metric = {"m": lambda example, pred: (1, texts[example.n][side])}
        devset = [{"n": n} for n in range(len(texts))]
        return run_of(devset, lambda n: {"notes": texts[n][side]}, f"r{side}", metric)

    page = open_report([run(side) for side in range(3)])
    for field in (".field:not(.reason)", ".field.reason"):

        def marks(row, side, field=field):
            result = page.locator(f"[data-row='{row}'] .result").nth(side)
            return [text.strip() for text in result.locator(f"{field} .differs").all_inner_texts()]

        assert marks(0, 0) == ["is", "Line 70 is about the library."]
        assert (marks(0, 1), marks(0, 2)) == (["was", added], [])
        assert (marks(1, 0), marks(1, 1)) == (["図書", "章"], ["博物", "節"])
        assert (marks(2, 1), marks(2, 2), marks(3, 1)) == (["is"], ["seems"], [])
    expect(page.locator("[data-row='0'] .cut", has_text="differ")).to_have_count(0)
    expect(page.locator("[data-row='3'] .cut").first).to_contain_text("which differ")

    # The shared runs must be a longest common subsequence, whose length RapidFuzz also gives.
    draw = random.Random(0)
    words = ["".join(draw.choices("abc", k=draw.randrange(30))) for _ in range(400)]
    pairs = list(itertools.pairwise(words))
    found = page.evaluate("all => all.map(([a, b]) => sharedRuns([...a], [...b]))", pairs)
    for (a, b), runs in zip(pairs, found, strict=True):
        assert all(a[x : x + n] == b[y : y + n] for x, y, n in runs)
        assert sum(n for _, _, n in runs) == LCSseq.similarity(a, b)


def test_one_run_as_both_baseline_and_run_gets_a_message(cli, tmp_path, open_report, three_runs):
    page = open_report(three_runs[:2], "#run=1&show=worse")
    message = page.locator(".same-run")
    expect(message).to_contain_text("before is both the baseline and the run")
    choose(page, run=2)
    expect(message).to_be_empty()
    choose(page, baseline=2)
    expect(message).to_contain_text("after is both")
    expect(page.locator(".warning")).to_have_count(0)

    three_runs[0].save(tmp_path / "a.jsonl")
    for command in (["compare"], ["report", "--out", "twice.html"]):
        assert cli(*command, "a.jsonl", tmp_path / "a.jsonl").stderr.count("the same run") == 1
    assert "are the same run" in (tmp_path / "twice.html").read_text("utf-8")
