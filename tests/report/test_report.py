import json

import pytest
from playwright.sync_api import expect

import kikiwake as kw
from kikiwake._report.rankings import recall_curve

MARKUP = "</script><img src=x onerror=alert(1)>{{7*7}}$\\x$"


def test_the_benchmarks_report(cli, tmp_path, open_page):
    bench = ["bench", "--ranker", "mora", "--ranker", "sound", "--limit", 40, "--json"]
    bench += ["--profile", "parody"]
    mora, sound = json.loads(cli(*bench, "--save", "runs", "--report", "r.html").stdout)["rankers"]
    page = open_page((tmp_path / "r.html").as_uri(), offline=True)
    lines = page.locator(".leaderboard tr")
    expect(lines.nth(2)).to_contain_text("in-sample: the weights were fitted on these queries")
    expect(lines.nth(3)).to_contain_text(
        "{:.3f} [{:.3f}, {:.3f}]".format(mora["recall"], *mora["interval"]), use_inner_text=True
    )
    expect(page.locator(".subsets:visible")).to_contain_text(f"{mora['subsets']['hard']:.3f}")
    expect(page.locator("figure:has(img)").first).to_have_text("Recall against k")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    expect(page.get_by_role("status")).to_have_text("1–40 of 40")
    first = page.locator(".card").first
    expect(first.locator(".run")).to_have_text(["1 sound baseline", "2 mora"])
    expect(first.locator(".right")).not_to_have_count(0)
    expect(first.locator(".step").first).to_be_visible()
    for ranker in (mora, sound):
        curve = recall_curve(kw.load_run(tmp_path / "runs" / f"{ranker['name']}.jsonl"))
        assert curve[9] == pytest.approx(ranker["recall"])

    cli(*bench, "--protocol", "candidates", "--save", "other")
    assert cli("report", "runs", "other", "--out", "both.html").returncode == 0
    page = open_page((tmp_path / "both.html").as_uri())
    expect(page.locator(".summary h2")).to_contain_text(["protocol full", "protocol candidates"])
    page.get_by_label("Find").last.fill("#3")
    page.reload()
    expect(page.get_by_role("status")).to_have_text(["1–40 of 40", "1–1 of 1"])


def test_ten_thousand_rows_with_reasons_and_markup(cli, tmp_path, open_page):
    def judge(example, pred):
        return float(example.n % 4 > 0), f"Reason {example.n}. {MARKUP}"

    def program(n):
        return {MARKUP: f"{MARKUP}\ud800 {1 / (n - 7777)}"}

    devset = [kw.Example(n=n, group=[MARKUP, "b"][n % 2]) for n in range(10_000)]
    with pytest.warns(kw.KikiwakeWarning, match="1 failed"):
        kw.Evaluate(devset, {MARKUP: judge})(program, name=MARKUP).save(tmp_path / "run.jsonl")
    cli("report", "run.jsonl", "--by", "group", "--title", MARKUP, "--out", "r.html")
    page = open_page((tmp_path / "r.html").as_uri())
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.get_by_role("status")).to_have_text("1–50 of 10,000")
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("button", name="Next").last.click()
    expect(page.get_by_role("status")).to_have_text("51–100 of 10,000")
    page.get_by_label("Find").fill("REASON 9876.")
    expect(page.locator(".card")).to_contain_text([f"Reason 9876. {MARKUP}"])
    page.get_by_label("Find").fill("")
    page.get_by_label("Show").select_option("failed")
    expect(page.locator(".card")).to_contain_text(["ZeroDivisionError"])


def test_an_audit_from_the_command_and_from_its_json(cli, tmp_path, open_page):
    (tmp_path / "qa.csv").write_text(f"question,answer\nq1,{MARKUP}\nq2,Rome\nq3,Oslo\n")
    done = cli("audit", "qa.csv", "--metric", "contains", "--json", "--report", "direct.html")
    (tmp_path / "audit.json").write_text(done.stdout, encoding="utf-8")
    cli("report", "--audit", "audit.json", "--out", "later.html")
    for name in ("direct.html", "later.html"):
        page = open_page((tmp_path / name).as_uri())
        expect(page.locator(".audit")).to_contain_text("Five answers joined earns 1.00")
        expect(page.locator("img")).to_have_count(0)


def test_a_report_never_overwrites_a_run(cli):
    done = cli("report", "a.jsonl", "--out", "b.jsonl")
    assert (done.returncode, "must end with .html" in done.stderr) == (2, True)


def test_a_head_to_head_and_a_judges_criteria(server, cli, tmp_path, open_page, open_report):
    def prefer_good(call):
        is_first = "good" in call.user.partition("</first_answer>")[0]
        return {"reason": "It is good.", "better": "first" if is_first else "second"}

    server.respond = prefer_good
    rows = [f"Q{n},bad,good" for n in range(9)] + ["Q9,good,bad", "Q10,same,same"]
    (tmp_path / "t.csv").write_text("\n".join(["question,old,new", *rows]))
    columns = ["--column", "old", "--column", "new", "--no-reference"]
    cli("compare", "t.csv", *columns, "--judge", "gpt-4o-mini", "--save", "pairs.jsonl")
    cli("report", "pairs.jsonl", "--out", "pairs.html")
    page = open_page((tmp_path / "pairs.html").as_uri())
    expect(page.locator(".head-to-head a")).to_have_text(["9 won", "1 tied", "1 lost"])
    expect(page.locator(".head-to-head")).to_contain_text("the judge prefers the candidate")
    expect(page.locator(".expenses")).to_have_count(0)
    page.get_by_role("link", name="1 lost").click()
    expect(page.locator(".card")).to_contain_text(["The candidate lost."])
    expect(page.locator(".sides .field")).to_have_text(["baseline good", "candidate bad"])

    server.respond = lambda call: {"reason": "So.", "grade": 5 if "brief" in call.system else 2}
    judge = kw.metrics.Judge("gpt-4o-mini", criteria={"right": "It agrees.", "brief": "One word."})
    page = open_report(
        [kw.Evaluate([{"question": "Q", "answer": "A"}], judge)(lambda question: "B")]
    )
    expect(page.locator(".part")).to_have_text(["right 0.250", "brief 1.000"])
