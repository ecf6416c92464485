"""An option is declared once, and is then a keyword, a flag and a parameter of the API."""

import dataclasses
import inspect
import pydoc
import re
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal, get_args

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

import kikiwake as kw
from kikiwake._base.options import Option, Options, declared_in
from kikiwake._base.tables.options import TableOptions, WordFileOptions
from kikiwake._cli.app import app
from kikiwake._cli.flags import with_flags
from kikiwake._sound.find.options import FindOptions
from kikiwake._sound.matching.matcher import Match
from kikiwake._sound.options import MAX_COST, PairsOptions, SearchOptions
from kikiwake._sound.parody.options import ParodyOptions
from kikiwake._sound.phonetics.profile import MAX_WEIGHT
from kikiwake._sound.shapes import SHAPES
from kikiwake._web import pages
from kikiwake._web.api import create_app
from kikiwake._web.catalog import Catalog
from kikiwake._web.parameters import options_of, with_parameters
from kikiwake._web.requests import BodyRequest

JOBS = [
    (SearchOptions, "search", "search", "search"),
    (PairsOptions, "pairs", "pairs", "pairs"),
    (ParodyOptions, "parody", "parody", "parody"),
    (FindOptions, "find", "find", "find"),
    (WordFileOptions, "from_file", "index", "lists"),
]


def flags_of(command):
    shown = CliRunner().invoke(app, [command, "--help"]).output
    return {flag.replace("-", "_") for flag in re.findall(r"^  --?([\w-]+)", shown, re.MULTILINE)}


@pytest.fixture(scope="module")
def parameters():
    """The names of each route's parameters, from the OpenAPI document."""
    found = {}
    for path, methods in create_app(Catalog({}, {}, None)).openapi()["paths"].items():
        (route,) = methods.values()
        body = route.get("requestBody", {}).get("content", {}).get("application/json", {})
        in_query = [parameter["name"] for parameter in route.get("parameters", [])]
        in_body = body.get("schema", {}).get("properties", {})
        found[path.removeprefix("/api/")] = {*in_query, *in_body}
    return found


@pytest.mark.parametrize(("kind", "method", "command", "route"), JOBS)
def test_each_option_is_a_keyword_a_flag_and_a_parameter(kind, method, command, route, parameters):
    signature = inspect.signature(getattr(kw.Index, method))
    manual = " ".join(pydoc.render_doc(getattr(kw.Index, method)).split())
    for field in declared_in(kind):
        assert signature.parameters[field.name].default == field.default
        assert f"{field.name}: {field.option.help}" in manual
    names = {field.name for field in dataclasses.fields(kind)} - {"threads"}
    assert names <= flags_of(command)
    assert names <= parameters[route]


@pytest.mark.parametrize(
    "command", ["search", "parody", "find", "pairs", "serve", "tune", "eval", "audit", "optimize"]
)
def test_each_command_that_reads_a_table_has_its_flags(command):
    assert set(vars(TableOptions())) <= flags_of(command)


@pytest.mark.parametrize(
    ("script", "route"), [("search", "search"), ("lyrics", "parody"), ("text", "find")]
)
def test_the_pages_controls_are_parameters(script, route, parameters):
    source = (Path(pages.__file__).parent / f"assets/{script}.js").read_text("utf-8")
    names = set(re.findall(r'controls\.(?:menu|checkbox)\("(\w+)"', source))
    assert names
    assert names <= parameters[route]


@pytest.mark.parametrize(
    ("method", "names"),
    [
        ("search", "query k profile"),
        ("search_many", "queries k profile"),
        ("pairs", "min_similarity profile"),
        ("find", "text min_confidence profile"),
        ("parody", "lyrics profile"),
    ],
)
def test_the_order_of_positional_arguments(method, names):
    _, *taken = inspect.signature(getattr(kw.Index, method)).parameters.values()
    assert [one.name for one in taken if one.kind != one.KEYWORD_ONLY] == names.split()


def test_any_argument_may_be_named():
    index = kw.Index(["ハシモト", "アシモト"])
    by_position = index.search("アシオト", 1, "rhyme")
    assert index.search(profile="rhyme", query="アシオト", k=np.int64(1)) == by_position
    assert len(by_position) == 1


def test_a_wrong_call_names_the_method_and_the_mistake():
    index = kw.Index(["ハシモト"])
    with pytest.raises(TypeError, match=r"Index\.parody.*unexpected keyword argument 'wordcost'"):
        index.parody("アシオト", wordcost=2)
    with pytest.raises(TypeError, match=r"Index\.search.*'query'"):
        index.search(k=1)
    with pytest.raises(TypeError, match=r"Index\.from_file.*too many positional"):
        kw.Index.from_file("words.csv", "cp932")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"versions": 0}, "versions must be a whole number from 1 to 100, not 0"),
        ({"versions": 2.0}, "versions must be a whole number"),
        ({"versions": True}, "versions must be a whole number"),
        ({"word_cost": None}, "word_cost must be a number from 0 to 100, not None"),
        ({"cut_cost": float("nan")}, "cut_cost must be a number"),
        ({"familiarity": "1"}, "familiarity must be a number"),
    ],
)
def test_a_value_outside_its_limits_is_refused(given, message):
    with pytest.raises(kw.InputError, match=message):
        ParodyOptions(**given)


@dataclasses.dataclass(frozen=True)
class Kinds(Options):
    count: Annotated[int, Option("A count.", least=1, most=9)] = 3
    tidy: Annotated[bool, Option("A switch that is on.")] = True
    side: Annotated[Literal["left", "right"] | None, Option("A choice.")] = None
    skip: Annotated[tuple[str, ...], Option("Words.", flag_type=list[str])] = ()


def test_each_kind_of_option_arrives_from_a_command():
    arrived, command = [], typer.Typer()

    @command.command()
    @with_flags()
    def run(options: Kinds):
        arrived.append(options)

    for line in ["", "--count 9 --no-tidy --side LEFT --skip a --skip b", "--count 10"]:
        CliRunner().invoke(command, line.split())
    assert arrived == [Kinds(), Kinds(9, False, "left", ["a", "b"])]


def test_each_kind_of_option_arrives_from_a_request():
    @with_parameters(Kinds, count=5)
    class Request(BodyRequest):
        pass

    assert options_of(Request(count=None), Kinds) == Kinds()
    request = Request(count=5, tidy=False, side="left", skip=["a"])
    assert options_of(request, Kinds) == Kinds(5, False, "left", ("a",))
    with pytest.raises(ValueError, match="less than or equal to 5"):
        Request(count=6)


def test_an_option_cannot_take_the_name_of_a_commands_own_parameter():
    def run(options: Kinds, count: int = 1): ...

    with pytest.raises(TypeError, match="own parameter count"):
        with_flags()(run)


def test_the_light_copies_of_the_kernels_constants_are_right():
    (match,) = [field for field in declared_in(SearchOptions) if field.name == "match"]
    assert get_args(match.types[0]) == (*get_args(Match), "rhyme")
    assert MAX_COST == MAX_WEIGHT


def test_each_field_of_a_result_is_in_its_json():
    left_out = {
        f"{result.__name__}.{name}"
        for result, keys in SHAPES.items()
        for name in inspect.signature(result).parameters
        if name not in keys
    }
    # A word lies within its line, and a line gives its parts as words and gaps.
    assert left_out == {"ParodyWord.line", "ParodyWord.sung", "Line.parts"}


def test_the_options_load_nothing_slow():
    code = "import sys, kikiwake._cli.app; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert "kikiwake._sound.parody.options" in loaded
    assert not loaded & {"numpy", "numba", "scipy", "sudachipy", "pydantic", "litellm", "dspy"}
