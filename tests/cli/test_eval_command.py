import json
from pathlib import Path

import pytest

import kikiwake as kw

EXAMPLE = Path(__file__).parents[2] / "examples" / "library"


def test_the_example_task_end_to_end(cli, tmp_path):
    def evaluate(desk, *more):
        program = f"{EXAMPLE}/desk.py:{desk}"
        data = EXAMPLE / "questions.jsonl"
        return cli("eval", data, "--program", program, "--metric", "citation_f1", *more)

    first = evaluate("by_words", "--save", "a.jsonl", "--by", "language", "--json")
    summary = json.loads(first.stdout)
    assert (summary["score"], summary["by"]["ja"]["score"]) == (7 / 12, 0)
    second = evaluate("by_characters", "--save", "b.jsonl", "--fail-under", "0.99", "--trec", "b")
    assert (first.returncode, second.returncode) == (0, 1)
    assert len((tmp_path / "b.qrels").read_text().splitlines()) == 12

    (comparison,) = json.loads(cli("compare", "a.jsonl", "b.jsonl", "--json").stdout)["comparisons"]
    assert (comparison["difference"], len(comparison["changed"])) == (pytest.approx(4 / 12), 6)
    assert "5 better, 1 worse" in cli("compare", "a.jsonl", "b.jsonl").stdout
    assert (
        json.loads(cli("eval", "a.jsonl", "--metric", "exact_match", "--json").stdout)["score"]
        == 0.5
    )


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("answer,prediction\na,a\nb,c\n", "--metric exact_match"),
        ("answer,pred_answer\na,a\nb,c\n", "--metric exact_match"),
        ("truth,guess\na,a\nb,c\n", "--metric exact_match --gold truth --pred guess"),
        ("label,Predicted\n1,1\n2,1\n", "--metric accuracy"),
        ('gold_doc_ids,doc_ids\na,"[""b"", ""a""]"\n', "--metric mrr"),
        ("answer,prediction\nThe cat.,cat\nb,c\n", "--metric exact_match=squad"),
        ("answer,prediction\n.,\nb,c\n", "--metric token_f1=squad_v2"),
        ('answer,o,prediction\n1,"[1, 0]",B\n0,"[1, 0]",B\n', "--metric choice=o:index0"),
        ('answer,prediction\n"[1, 2]",1\n"[1, 2]","[1, 2]"\n', "--metric exact_match"),
        ('answer,prediction\n"[1, 2]",1\n"[1, 2]",3\n', "--metric number --list-column answer"),
        ('answer,prediction\n"[""a""]",a\nb,b\n', "--metric exact_match --text-column answer"),
        ('answer,prediction\n"[1, 2]","[3, 2]"\n', "--metric mrr --gold answer"),
        ("id,output\n1,{}\n2,[NaN]\n", "--metric json_valid"),
    ],
)
def test_predictions_in_the_file(cli, tmp_path, table, options):
    (tmp_path / "d.csv").write_text(table)
    assert json.loads(cli("eval", "d.csv", *options.split(), "--json").stdout)["score"] == 0.5


def test_an_unscored_row_fails_the_gate_and_text_stays_text(cli, tmp_path):
    (tmp_path / "d.csv").write_text("answer,prediction\n[red]\x1b[2Ja,[red]\x1b[2Ja\n,b\n")
    done = cli("eval", "d.csv", "--metric", "exact_match", "--fail-under", "0.5", "--show", "5")
    assert done.returncode == 1
    assert "row 1 unscored: exact_match: The example has no gold answer" in done.stdout
    assert "[red]\\x1b[2Ja" in done.stdout


def test_bench_saves_run_files_and_protocols_are_never_mixed(cli, tmp_path):
    common = ["bench", "--ranker", "mora", "--limit", "20", "--json", "--save"]
    (mora,) = json.loads(cli(*common, "runs").stdout)["rankers"]
    saved = kw.load_run(tmp_path / "runs" / "mora.jsonl")
    assert list(saved.scores.values()) == [mora["recall"], mora["mrr"], mora["ndcg"]]
    assert (
        "kept as runs/mora.old-1.jsonl" in cli(*common, "runs", "--protocol", "candidates").stderr
    )
    assert "different protocols" in cli("compare", "runs", "runs/mora.old-1.jsonl").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--metric nope", "Unknown metric 'nope'"),
        ("--metric exact_match", "no 'prediction' column"),
        ("--metric macro_f1", "no column 'label'"),
        ("--metric exact_match --program absent:f", "No module named 'absent'"),
        ("--metric exact_match --program os:getcwd", "--input"),
        ("--metric exact_match --csv d.csv", "is the data file"),
        ("--metric exact_match --csv r.jsonl --save r.jsonl", "is a run file"),
    ],
)
def test_a_mistake_is_one_message(cli, tmp_path, arguments, cause):
    (tmp_path / "d.csv").write_text("question,answer\na,b\n")
    done = cli("eval", "d.csv", *arguments.split())
    messages = [line for line in done.stderr.splitlines() if not line.startswith("Read d.csv")]
    assert (done.returncode, done.stdout, len(messages)) == (2, "", 1)
    assert cause in done.stderr


def test_number_and_choice_by_name(cli, tmp_path):
    (tmp_path / "sums.csv").write_text('answer,prediction\n1000,"So $1,000.0"\n200,It is 201\n')
    names = ["number", "number=1", "number=0.1%"]
    done = cli("eval", "sums.csv", *(f"--metric={name}" for name in names), "--json")
    assert list(json.loads(done.stdout)["scores"].values()) == [0.5, 1, 0.5]
    rows = [{"answer": "B", "texts": ["cat", "dog"], "prediction": p} for p in ("(B)", "dog")]
    (tmp_path / "quiz.json").write_text(json.dumps(rows))
    done = cli("eval", "quiz.json", "--metric=choice", "--metric=choice=texts", "--json")
    assert list(json.loads(done.stdout)["scores"].values()) == [0.5, 1]


def test_groups_whose_values_read_alike_stay_apart(cli, tmp_path):
    values = [1, "1", None, "None", "", "(none)", "ja"]
    rows = [{"answer": "a", "prediction": "a" if v == 1 else "b", "kind": v} for v in values]
    (tmp_path / "d.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ["eval", "d.jsonl", "--metric", "exact_match", "--by", "kind"]

    groups = json.loads(cli(*command, "--json").stdout)["by"]
    assert list(groups) == ["1", '"1"', "None", '"None"', "", "(none)", "ja"]
    assert [group["score"] for group in groups.values()] == [1, 0, 0, 0, 0, 0, 0]

    names = [line.split()[0] for line in cli(*command).stdout.strip().splitlines()[-7:]]
    assert names == ["1", '"1"', "(none)", "None", '""', '"(none)"', "ja"]
