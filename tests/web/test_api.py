import re
import shlex
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from kikiwake._sound.shapes import as_json
from kikiwake._web.replies import Options, Pairs, Problem, Result
from web.samples import LONG_VALUE

ROOT = Path(__file__).parents[2]


def test_the_api_answers_as_its_document_says(api):
    found = api.get("search", params={"q": "足音", "k": 1, "where": "prefecture=福島県"}).json()
    assert Result.model_validate(found).model_dump() == found
    assert (found["reading"], found["hits"][0]["word"]) == ("アシオト", "足本")
    part = api.get("search", params={"q": "足音", "k": 1, "where": "prefecture~福島"})
    assert part.json() == found
    offer = Options.model_validate(api.get("options").json())
    assert offer.lists[:2] + offer.lists[4:6] == ["stations.csv", "songs.csv", "nouns", "common"]
    assert offer.profiles[0] == "parody"
    assert {"rhyme", "spelling"} < set(offer.profiles)


@pytest.mark.parametrize(
    "options",
    [
        {"match": "start"},
        {"match": "end", "profile": "rhyme", "exclude_same": True},
        {"match": "inside", "max_distance": 1.5},
        {"min_similarity": 0.7, "k": None},
        {"familiarity": 2},
        {"unique": "reading"},
    ],
)
def test_each_option_gives_what_the_library_does(api, songs, options):
    asked = {name: "all" if value is None else value for name, value in options.items()}
    hits = api.get("search", params={"q": "最高", "list": "songs.csv"} | asked).json()["hits"]
    expected = songs.search("最高", **options)
    assert [(hit["word"], hit["distance"], hit["rarity_cost"]) for hit in hits] == [
        (hit.word, hit.distance, hit.rarity_cost) for hit in expected
    ]
    assert [hit.word for hit in expected] != [hit.word for hit in songs.search("最高")]


def test_pairs_are_those_of_the_library(api, songs):
    found = api.get("pairs", params={"list": "songs.csv", "min_similarity": 0.6}).json()
    assert Pairs.model_validate(found).model_dump() == found
    assert found["pairs"] == as_json(songs.pairs(0.6))
    assert len(found["pairs"]) > 1


def test_an_empty_field_takes_its_default(api, url):
    route = api.get(f"{url}openapi.json").json()["paths"]["/api/search"]["get"]
    empty = {parameter["name"]: "" for parameter in route["parameters"]}
    assert len(empty) == 11
    plain = api.get("search", params={"q": "足音"}).json()
    assert api.get("search", params=empty | {"q": "足音"}).json() == plain


def test_a_filter_offers_each_value_once_and_in_order(api):
    values = api.get("options").json()["filters"]["songs.csv"]["genre"]
    assert values == ["", "2s", "10s", "Jazz", "Pop", LONG_VALUE]
    asked = {"q": "ア", "list": "songs.csv", "where": "genre="}
    assert [hit["word"] for hit in api.get("search", params=asked).json()["hits"]] == ["大成功"]


@pytest.mark.parametrize(
    ("parameters", "cause", "code"),
    [
        ({"q": "ア" * 65}, "at most 64", "too_long"),
        ({"k": 101}, "k: .* 100", "bad_parameter"),
        ({"k": "all"}, "min_similarity", "needs_threshold"),
        ({"max_distance": "nan"}, "max_distance: .* finite", "bad_parameter"),
        ({"match": "middle"}, "'inside'", "bad_parameter"),
        ({"q": "😀"}, "no Japanese reading", "unreadable"),
        ({"q": "！？"}, "no sounds", "no_sounds"),
        ({"where": "city=x"}, "no column 'city'", "unknown_column"),
        ({"where": "prefecture=x"}, "No entry has", "unknown_value"),
        ({"unique": "city"}, "no column 'city'", "unknown_column"),
        ({"list": "./stations.csv"}, "Unknown word list", "unknown_list"),
        ({"profile": "stations.csv"}, "Unknown profile", "unknown_profile"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause_and_code(api, parameters, cause, code):
    response = api.get("search", params={"q": "ア"} | parameters)
    problem = Problem.model_validate(response.json())
    assert (response.status_code, problem.code) == (422, code)
    assert re.search(cause, problem.error)


def test_a_wrong_route_or_method_is_named(api):
    missing, posted = api.get("serch"), api.post("search")
    assert (missing.status_code, posted.status_code) == (404, 405)
    assert "/api/serch" in missing.json()["error"]
    assert "Use GET" in posted.json()["error"]


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]", 200), ("other.test", 400), ("localhost.other.test:80", 400)],
)
def test_the_host_header_is_checked(api, host, status):
    assert api.get("options", headers={"Host": host}).status_code == status


def test_a_busy_port_is_one_message(url, cli):
    done = cli("serve", "--port", httpx.URL(url).port)
    assert (done.returncode, "Choose another --port" in done.stderr) == (2, True)


def examples_of(url):
    """Each route's example in the OpenAPI document, as the keywords of a request."""
    for path, methods in httpx.get(f"{url}openapi.json", trust_env=False).json()["paths"].items():
        for method, route in methods.items():
            given = [one for one in route.get("parameters", []) if "example" in one]
            asked = {"method": method, "url": url + path[1:].format(list_id="ID")}
            asked["params"] = {one["name"]: one["example"] for one in given}
            for kind, content in route.get("requestBody", {}).get("content", {}).items():
                asked["json" if kind == "application/json" else "content"] = content["example"]
            yield asked


def assert_shows_something(answer, example):
    """An example that finds nothing teaches nothing."""
    assert answer, example
    assert not re.search(rb'^{"(matches|pairs|rows)":\[\]|"hits":\[\]', answer), example


def test_a_misspelt_parameter_is_named_on_every_route(api, url):
    wrong = []
    for asked in examples_of(url):
        wrong += [asked | {"params": asked["params"] | {"lst": value}} for value in ("x", "")]
        if body := asked.get("json"):
            wrong.append(asked | {"json": body | {"lst": None}})
    assert len(wrong) == 2 * 13 + 6
    for route, body in {
        "mend": {"text": "桜", "changes": [{"start": 0, "end": 1, "word": "梅", "lst": 1}]},
        "parody": {"lyrics": "桜", "lock": [{"word": "枕", "lst": 1}]},
    }.items():
        wrong.append({"method": "POST", "url": route, "json": body})
    for asked in wrong:
        response = api.request(**asked)
        problem = response.json()
        assert (response.status_code, problem["code"]) == (422, "bad_parameter"), asked
        assert (problem["details"], "'lst'" in problem["error"]) == ({"name": "lst"}, True)


def test_a_parameter_that_is_nearly_right_or_in_the_wrong_place_is_refused(api):
    assert "mean profile?" in api.get("search?q=a&profil=rhyme").json()["error"]
    assert "'list_name'" in api.post("find", json={"text": "桜", "list_name": "x"}).json()["error"]
    assert "address" in api.post("find?list=foods", json={"text": "桜"}).json()["error"]


@pytest.mark.parametrize(
    ("route", "body"),
    [
        *(("parody", {"lyrics": "桜", name: [1, 1]}) for name in ("ban", "where", "lock")),
        ("parody", {"lyrics": "桜", "weights": {1: ["a", "a"]}}),
        ("parody", {"lyrics": "桜", "weights": dict.fromkeys(range(5001), 0)}),
        ("mark", {"lyrics": "桜", "line": 1, "sung": "サクラ", "cuts": ["a", "a"]}),
        ("mend", {"text": "桜", "changes": [1, 1]}),
        ("csv", {"rows": [[1, 1], [1, 1]]}),
    ],
)
def test_a_list_in_a_body_is_checked_only_up_to_its_first_fault(api, route, body):
    """Listing a million faults would hold up the whole server."""
    problem = api.post(route, json=body).json()
    assert (problem["code"], problem["error"].count(": ")) == ("bad_parameter", 1)


def run_curl(line, folder):
    command = [*shlex.split(line), "--fail-with-body", "--silent", "--noproxy", "*"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    assert done.returncode == 0, (line, done.stdout)
    return done.stdout


@pytest.mark.skipif(not shutil.which("curl"), reason="Needs curl.")
def test_the_curl_lines_of_the_manual_work(url):
    manual = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    lines = re.findall("^curl .*", manual.replace("http://127.0.0.1:8000/", url), re.MULTILINE)
    assert lines
    for line in lines:
        assert_shows_something(run_curl(line, ROOT), line)


@pytest.mark.skipif(not shutil.which("curl"), reason="Needs curl.")
@pytest.mark.parametrize("served", ["url", pytest.param("bare_url", marks=pytest.mark.slow)])
def test_every_example_works_on_any_server_and_in_any_folder(served, request, browser, tmp_path):
    url = request.getfixturevalue(served)
    examples = list(examples_of(url))
    for asked in examples:
        response = httpx.request(**asked, trust_env=False, timeout=120)
        assert response.status_code == 200, (asked, response.text)
        assert_shows_something(response.content, asked)
    with browser.new_page() as page:
        page.goto(f"{url}docs")
        lines = page.locator("pre").all_text_contents()
        assert len(lines) == len(examples)
        for line in lines:
            assert_shows_something(run_curl(line, tmp_path), line)
        for number in range(sum(asked["method"] == "get" for asked in examples)):
            page.goto(f"{url}docs")
            with page.expect_navigation() as tried:
                page.get_by_role("button", name="Try it").nth(number).click()
            assert tried.value.ok, tried.value.url


def test_the_api_page_needs_no_network_and_can_be_tried(url, open_page):
    page = open_page(f"{url}docs")
    page.fill("#q", "足音")
    page.get_by_role("button", name="Try it").first.click()
    page.wait_for_url(re.compile("api/search"))
    assert '"アシオト"' in page.locator("body").inner_text()
