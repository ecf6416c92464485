import json

import openpyxl
import pytest

import kikiwake as kw

EXPECTED = [("東京は, どこ", "日本"), ("Two; or three?", ["2", "two"]), ("1+1", "2")]
CSV = 'question,answer\n"東京は, どこ",日本\nTwo; or three?,"[""2"", ""two""]"\n1+1,2\n'
TSV = 'question\tanswer\n東京は, どこ\t日本\nTwo; or three?\t["2", "two"]\n1+1\t2\n'
OBJECTS = [{"question": question, "answer": answer} for question, answer in EXPECTED]


def read(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return [(example.question, example.answer) for example in kw.load_examples(tmp_path / name)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_encodings(tmp_path, encoding):
    assert read(tmp_path, "d.csv", CSV, encoding) == EXPECTED


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("d.csv", CSV.replace("\n", "\r\n")),
        ("d.csv", CSV.replace("\n", "\r")),
        ("d.csv", CSV.replace("\n", "\n\n,\n")),
        ("d.csv", "My questions, 2020\nExported:,today\n\n" + CSV),
        ("d.csv", "作成日,2020/1/2\n" + CSV),
        ("d.csv", CSV.replace("question,answer", " Question , ANSWER ")),
        ("d.csv", CSV.replace("\n", ",,\n")),
        ("d.csv", CSV + "question,answer\n"),
        ("d.csv", TSV.replace("Two; or three?", '"Two; or three?"').replace("\t", ";")),
        ("d.csv", "sep=|\n" + TSV.replace("\t", "|")),
        ("d.tsv", TSV),
        ("d.txt", "# notes\n" + TSV),
        ("d.json", json.dumps(OBJECTS, indent=2)),
        ("d.json", json.dumps({"version": 1, "data": OBJECTS})),
        ("d.json", "\n".join(map(json.dumps, OBJECTS))),
        ("d.jsonl", "\n\n".join(map(json.dumps, OBJECTS)).replace("answer", "Answer", 1)),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text):
    assert read(tmp_path, name, text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("en,ja\ncat,猫\nlabel,answer\ndog,犬", ["cat 猫", "label answer", "dog 犬"]),
        ("en,2020\ncat,answer\ndog,犬", ["cat answer", "dog 犬"]),
        ("question\n# of legs on a spider?\nwhy?", ["# of legs on a spider?", "why?"]),
        ("prompt\nthe answer to a question\nwhy", ["the answer to a question", "why"]),
        ("en,ja\na;b,c\nid;label,d", ["a;b c", "id;label d"]),
        ('q\ta\n"x\t1\ny\t2\nz"\t3\n', ['"x 1', "y 2", 'z" 3']),
        ('q\ta\n1\t"x\n2"\ty\n', ['1 "x', '2" y']),
        ('q\ta\r\n"x\ny"\t1\r\nz\t"say ""3"""\r\n', ["x\ny 1", 'z say "3"']),
    ],
)
def test_data_that_looks_like_a_header_a_comment_or_a_quote(tmp_path, text, rows):
    (tmp_path / "d.txt").write_bytes(text.encode())
    assert [" ".join(example.values()) for example in kw.load_examples(tmp_path / "d.txt")] == rows


def test_a_tsv_of_one_column_is_not_split_at_its_commas(tmp_path):
    (tmp_path / "d.tsv").write_bytes(b"prompt\nyes, please\nno, thanks\n")
    assert [it.prompt for it in kw.load_examples(tmp_path / "d.tsv")] == [
        "yes, please",
        "no, thanks",
    ]


def test_a_quoted_cell_that_could_be_rows_is_warned_of(tmp_path):
    (tmp_path / "d.tsv").write_bytes(b'q\ta\tb\n1\t"x\tp\n2\ty\n3\tz"\tr\n')
    with pytest.warns(kw.KikiwakeWarning, match="line 2 .* spans lines and holds tabs"):
        assert len(kw.load_examples(tmp_path / "d.tsv")) == 1


def test_a_title_that_could_be_data_names_the_flag(tmp_path):
    (tmp_path / "d.csv").write_bytes(b"en,ja\ncat,neko\n\nlabel,answer\ndog,inu\n")
    with pytest.warns(kw.KikiwakeWarning, match="line 4 .*--header-line.* 'en', 'cat'"):
        assert len(kw.load_examples(tmp_path / "d.csv")) == 1
    assert len(kw.load_examples(tmp_path / "d.csv", header_line=1)) == 3


def test_merged_cells_fill_their_rows_and_numbers_come_as_stored(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], ["kind", "answer"], ["math", 0.25], [None, 7], [None, 1], [None, "007"]]:
        book.active.append([None, *row])
    book.active.merge_cells("B3:B5")
    book.active["C3"].number_format, book.active["C4"].number_format = "0%", "000"
    book.save(tmp_path / "d.xlsx")
    rows = [(example.kind, example.answer) for example in kw.load_examples(tmp_path / "d.xlsx")]
    assert rows == [("math", "0.25"), ("math", "7"), ("math", "1"), ("", "007")]


@pytest.mark.parametrize("number", [4901234567890, -4901234567894])
def test_a_row_that_the_workbook_reader_cannot_convert_is_counted(tmp_path, caplog, number):
    caplog.set_level("INFO", "kikiwake")
    book = openpyxl.Workbook()
    for row in [[], ["question", "answer"], ["a", 1], ["b", number], ["c", 3]]:
        book.active.append(row)
    book.active["B4"].number_format = "[h]:mm"
    book.save(tmp_path / "d.xlsx")
    with pytest.warns(kw.KikiwakeWarning, match="Skipped line 4"):
        assert [it.question for it in kw.load_examples(tmp_path / "d.xlsx")] == ["a", "c"]
    assert "2 read, 1 skipped (a time out of range: line 4)" in caplog.messages[-1]


def test_a_single_column_may_have_a_title(tmp_path):
    (tmp_path / "d.csv").write_bytes(b"My quiz\nquestion\nwhy?\n")
    with pytest.warns(kw.KikiwakeWarning, match="for a title: 'My quiz'"):
        assert kw.load_examples(tmp_path / "d.csv") == [{"question": "why?"}]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Quiz"], [], ["question", "answer"], EXPECTED[0], [EXPECTED[1][0], '["2", "two"]']]
    for row in [*rows, ["1+1", 2]]:
        book.active.append([None, *row])
    book.create_sheet("notes").append(["remember"])
    book.save(tmp_path / "d.xlsx")
    with pytest.warns(kw.KikiwakeWarning, match="not 'notes'"):
        kw.load_examples(tmp_path / "d.xlsx")
    assert kw.load_examples(tmp_path / "d.xlsx", sheet="Sheet") == OBJECTS
    book.active["XFD1048576"] = "stray"
    book.save(tmp_path / "d.xlsx")
    with pytest.raises(kw.InputError, match="limit of 1,000 columns"):
        kw.load_examples(tmp_path / "d.xlsx")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("d.csv", "", "has no rows"),
        ("d.csv", "question,answer\n", "no rows below its header"),
        ("d.csv", "question,answer\na,b\nc,d,e\n", "Line 3 of .* has 3 cells"),
        ("d.csv", 'question,answer\na,b\n"c,d\ne,f\n', "unpaired quote after line 2"),
        ("d.csv", "question,answer,Answer\na,b,c\n", "2 columns named 'answer'"),
        ("d.jsonl", '{"a": 1}\n{"a": }\n', "line 2"),
        ("d.jsonl", '{"a": 1}\n7\n', "line 2 is 7"),
        ("d.json", '{"train": [{}], "test": [{}]}', "several lists"),
        ("d.json", "[" * 100_000, "nested too deeply"),
        ("d.xlsx", "PK\x03\x04 broken", "not a workbook"),
        ("d.csv", "a\n" * 5_000_100, "limit of 5,000,000 rows"),
    ],
    ids=lambda value: value[:30],
)
def test_an_unclear_file_is_refused_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(kw.InputError, match=cause):
        read(tmp_path, name, text)


def test_a_list_of_numbers_is_one_answer_unless_the_user_says_otherwise(tmp_path):
    path = tmp_path / "d.tsv"
    path.write_text('answer\tgold_doc_ids\n[1, 2]\t[1, 2]\n["a", "b"]\t[3]\n')
    with pytest.warns(kw.KikiwakeWarning, match=r"'answer'.*one answer.*list_columns"):
        first, second = kw.load_examples(path)
    assert (first.answer, first.gold_doc_ids, second.answer) == ("[1, 2]", [1, 2], ["a", "b"])
    assert kw.load_examples(path, list_columns=["answer"])[0].answer == [1, 2]
    assert kw.load_examples(path, text_columns=["Answer"])[1].answer == '["a", "b"]'
    with pytest.raises(kw.InputError, match="anser"):
        kw.load_examples(path, text_columns=["anser"])


def test_a_list_of_numbers_in_a_column_of_unknown_use_is_told_of(tmp_path):
    (tmp_path / "d.tsv").write_text("numbers\tsorted\n[2, 1]\t[1, 2]\n")
    with pytest.warns(kw.KikiwakeWarning, match=r"'sorted'.*a list.*text_columns"):
        assert kw.load_examples(tmp_path / "d.tsv", inputs=["numbers"])[0].numbers == [2, 1]
