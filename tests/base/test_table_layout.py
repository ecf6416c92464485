import copy

import pytest

from kikiwake._base.tables.layout import Layout, Schema, find_layout

SCHEMA = Schema(known={"question", "answer"}, certain=set())
HEADER, ROW = ["question", "answer"], ["why?", "because"]


@pytest.mark.parametrize(
    ("rows", "layout"),
    [
        ({1: HEADER, 2: ROW}, Layout(1)),
        ({1: ["# a note", "x"], 2: ["en", "ja"], 3: ROW}, Layout(2)),
        ({1: ["Quiz"], 2: ["Exported:", "2020-01-02"], 3: HEADER, 4: ROW}, Layout(3)),
        ({1: ["en", "ja"], 2: HEADER, 3: ROW}, Layout(1)),
        ({1: ["en", "ja"], 3: HEADER, 4: ROW}, Layout(3, doubtful_title=("en",))),
        ({1: ["en", "j\na"], 3: HEADER, 4: ROW}, Layout(1)),
        ({1: ["Quiz"], 2: ["question"], 3: ["why?"]}, Layout(2, doubtful_title=("Quiz",))),
    ],
)
def test_the_layout_follows_from_the_first_rows_and_leaves_them_as_they_were(rows, layout):
    before = copy.deepcopy(rows)
    assert find_layout(rows, SCHEMA, is_plain_text=False) == layout
    assert rows == before
