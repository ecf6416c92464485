"""Random tables, with cells that look like headers, comments and quotes, are read back whole."""

import csv
import io
import json
import logging
import random

import openpyxl
import pytest

import kikiwake as kw
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._sound.lists.word_file import parse_word_list

HEADERS = [["question"], ["en", "ja"], ["question", "answer"], ["id", "甲", "乙", "text"]]
CELLS = [
    *("label", "answer", "context", "input", "読み", "cat", "猫", "7", "2020-01-01", "note:"),
    *("# of legs?", "#MeToo", "#", "! wow", ";; hi", '"open', 'close"', 'a "b" c', "a, b", "a; b"),
]
NEED_QUOTING = ['"whole"', "two\nlines", "a\n\n# b", "a\tb"]
WORDS = [
    *(
        ("単語", "たんご"),
        ("仮名", "かな"),
        ("読み", "よみ"),
        ("地名", "ちめい"),
        ("名前", "なまえ"),
    ),
    *(
        ("#MeToo運動", "みーとぅー"),
        ("!注意", "ちゅうい"),
        ('"引用', "いん"),
        ('終わり"', "おわり"),
    ),
]


def delimited(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


TABLES = {
    "commas.csv": lambda rows: delimited(rows, ",").encode(),
    "semicolons.csv": lambda rows: delimited(rows, ";").encode("utf-16"),
    "excel.tsv": lambda rows: delimited(rows, "\t").encode("utf-8-sig"),
    "plain.tsv": lambda rows: "\n".join(map("\t".join, rows)).encode(),
    "book.xlsx": workbook,
    "grid.json": lambda rows: json.dumps(rows).encode(),
    "objects.json": lambda rows: json.dumps(objects(rows), indent=1).encode(),
    "objects.jsonl": lambda rows: "\n".join(map(json.dumps, objects(rows))).encode(),
}
WORD_LISTS = {
    "list": ("", "# note", lambda word, _: word),
    "CSV": ("word,reading", "#note", lambda *cells: delimited([cells], ",").strip()),
    "TSV": ("単語\t読み", "# note", "{}\t{}".format),
    "IME": ("", "!Version:", "{1}\t{0}\t地名".format),
    "SKK": ("", ";; note", "{1} /{0};note/".format),
    "EDICT": ("", "# note", '{} [{}] /(n) a, "b/'.format),
    "MeCab": (
        "",
        "# note",
        lambda w, r: delimited([[w, 1, 1, 9, "名詞", *"*******", r]], ",")[:-2],
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_read_back_whole(tmp_path, caplog, name):
    caplog.set_level(logging.INFO, "kikiwake")
    for seed in range(40 if name == "book.xlsx" else 300):
        chance = random.Random(seed)
        # A single column has no separator to show how it is quoted.
        header = chance.choice(HEADERS[name in ("semicolons.csv", "excel.tsv") :])
        cells = CELLS if name == "plain.tsv" else CELLS + NEED_QUOTING
        rows = [
            header,
            *(chance.choices(cells, k=len(header)) for _ in range(chance.randint(1, 8))),
        ]
        (tmp_path / name).write_bytes(TABLES[name](rows))
        assert kw.load_examples(tmp_path / name) == objects(rows), seed
        assert f"rows: {len(rows) - 1} read, 0 skipped." in caplog.messages[-1], seed


@pytest.mark.parametrize("form", WORD_LISTS)
def test_each_line_of_a_word_list_is_an_entry_or_is_counted(form):
    header, comment, write = WORD_LISTS[form]
    for seed in range(200):
        chance = random.Random(seed)
        entries = chance.choices(WORDS, k=chance.randint(3, 8))
        lines = [*filter(None, [header]), *(write(*entry) for entry in entries)]
        for extra in chance.choices([comment, "", " "], k=chance.randint(0, 4)):
            lines.insert(chance.randint(0, len(lines)), extra)
        listed, summary = parse_word_list("\n".join(lines).encode(), "words", WordFileOptions())
        assert listed.words == [word for word, _ in entries], seed
        comments = [f"line {n}" for n, line in enumerate(lines, start=1) if line == comment]
        assert [place for places in summary["skipped"].values() for place in places] == comments
        assert summary["rows"] == len(entries), seed
