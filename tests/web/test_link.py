"""The Link mode and its routes."""

import csv
import io
import re
import threading

import pytest
from playwright.sync_api import expect

import kikiwake as kw
from kikiwake._base.errors import warn
from kikiwake._sound.shapes import as_json
from kikiwake._web.replies import Links
from kikiwake._web.warned import collected_warnings, divert_warnings
from web.pages import assert_fits, drop_file, saved_file
from web.samples import CLIENTS, MARKUP, PHONE, TRANSFERS
from web.test_own_lists import workbook

SERVED = {"list": "transfers.csv", "other": "clients.csv"}
VISITORS = (
    f"名前,生年月日,メモ\nイトウ ユウコ,1990/1/2,=1+1\nハットリ シュンスケ,,{MARKUP}\n★,1970/1/1,\n"
)
MEMBERS = f"""姓,名,birth,note
伊藤,裕子,1985-05-05,{MARKUP}
伊東,優子,1990-01-02,@二
服部,俊介,1970-01-01,三
"""
ASKS_BEFORE_LEAVING = """() => !dispatchEvent(new Event("beforeunload", { cancelable: true }))"""


@pytest.fixture
def open_link(url, open_page):
    def open_link(first, second, **options):
        page = open_page(f"{url}?mode=link", **options)
        for box, data in {"a": first, "b": second}.items():
            file = {"name": f"{box}.csv", "mimeType": "text/csv", "buffer": data}
            page.set_input_files(f"#link-{box}-file", file)
        return page

    return open_link


@pytest.fixture
def page(open_link):
    page = open_link(TRANSFERS.read_bytes(), CLIENTS.read_bytes())
    expect(page.locator("#link-status")).to_have_text("7 rows: 1 left to check, 0 decided by you.")
    return page


def candidate(page, name):
    return page.locator("#link-rows button", has_text=name)


def saved_rows(page):
    name, data = saved_file(page)
    assert (name, data[:3]) == ("a.linked.csv", b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_the_route_gives_what_the_library_does(api):
    found = api.get("link", params=SERVED | {"k": 3, "min_similarity": 0.6}).json()
    assert Links.model_validate(found).model_dump() == found
    links = kw.Index.from_file(TRANSFERS).link(kw.Index.from_file(CLIENTS), 3, 0.6)
    assert (found["rows"], found["warnings"]) == (as_json(links.rows), [])


@pytest.mark.parametrize(
    ("parameters", "code"),
    [
        ({"k": 21}, "bad_parameter"),
        ({"other": ""}, "bad_parameter"),
        ({"other": str(CLIENTS)}, "unknown_list"),
        ({"profile": "clients.csv"}, "unknown_profile"),
        ({"same": "日付"}, "unknown_column"),
    ],
)
def test_a_bad_request_is_refused(api, parameters, code):
    assert api.get("link", params=SERVED | parameters).json()["code"] == code


def test_a_request_is_bounded(api):
    long, short = (api.post("lists", content="あ\n" * n).json()["id"] for n in (50_001, 12_501))
    assert api.get("link", params=SERVED | {"list": long}).json()["code"] == "too_many_to_link"
    asked = {"list": short, "other": long, "k": 20}
    assert api.get("link", params=asked).json()["code"] == "too_many_pairs"


def test_a_warning_goes_only_to_the_request_that_caused_it(recwarn):
    divert_warnings()
    with collected_warnings() as messages:
        (other := threading.Thread(target=warn, args=["Theirs."])).start()
        other.join()
        warn("Ours.")
    assert (messages, [str(one.message) for one in recwarn]) == (["Ours."], ["Theirs."])


def test_with_no_decision_the_file_is_that_of_the_command(page, cli):
    written = cli("link", TRANSFERS, CLIENTS, "--csv").stdout
    expected = list(csv.DictReader(io.StringIO(written.replace('"1.0"', '"1"'))))
    assert saved_rows(page) == expected


def test_rows_are_decided_by_key_and_mouse_and_then_saved(page):
    expect(page.locator("#link-rows")).to_contain_text("Another row of B fits about as well.")
    page.keyboard.press("n")
    page.keyboard.press("2")
    expect(candidate(page, "C07")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Sure matches (5)").click()
    page.get_by_label("Find a row").fill("服部俊介")
    expect(page.locator("#link-rows li")).to_have_count(1)
    candidate(page, "No match").click()
    page.click("#to-words")
    page.click("#language")
    page.reload()
    page.click("#to-link")
    expect(page.locator("#link-status")).to_have_text("全7行（未確認 0行、確認済み 2行）")
    page.click("#language")
    assert [(row["status"], row["second.番号"]) for row in saved_rows(page)][2:] == [
        ("match", "C05"),
        ("confirmed match", "C07"),
        ("confirmed no match", ""),
        ("match", "C09"),
        ("no match", ""),
    ]


def test_decisions_outlast_a_failure_a_dropped_list_and_other_settings(page, api):
    candidate(page, "C07").click()
    page.route(re.compile("api/(link|csv)"), lambda route: route.abort())
    page.click("#link-save")
    expect(page.locator("#link-status")).to_contain_text("did not answer")
    with page.expect_request("**/api/link?*") as asking:
        page.select_option("#link-k", "3")
    expect(page.locator("#link-save")).to_be_disabled()
    for list_id in re.findall("[0-9a-f]{32}", asking.value.url):
        assert api.delete(f"lists/{list_id}").json() == {"removed": True}
    expect(page.locator("#link-status")).to_contain_text("did not answer")
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#link-status")).to_contain_text("1 decided by you")

    page.select_option("#link-b-word-first", "担当")
    expect(page.locator("#link-notes")).to_contain_text("Not applied: 1 decision")
    page.select_option("#link-b-word-first", "名前")
    expect(candidate(page, "C07")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#link-notes")).to_be_empty()


def test_no_match_does_not_hold_against_a_candidate_that_was_not_seen(page):
    candidate(page, "No match").click()
    drop_file(page, "new.csv", "番号,名前\nC10,いとう ゆうこ\n".encode(), "#link-b")
    expect(page.locator("#link-notes")).to_contain_text("Not applied: 1 decision")
    page.get_by_role("button", name="Discard it").click()
    expect(page.locator("#link-notes")).not_to_contain_text("Not applied")
    page.locator("#link-undo").click()
    expect(page.locator("#link-notes")).to_contain_text("Not applied: 1 decision")


def test_the_work_outlasts_a_reload_and_another_tab_until_it_is_forgotten(page):
    status = page.locator("#link-status")
    page.select_option("#link-k", "3")
    candidate(page, "C07").click()
    with page.context.new_page() as tab:
        tab.goto(page.url)
        tab.get_by_role("button", name="Sure matches").click()
        candidate(tab, "No match").first.click()
        expect(status).to_contain_text("2 decided by you")
    page.reload()
    expect(status).to_contain_text("2 decided by you")
    expect(page.locator("#link-k")).to_have_value("3")
    page.click("#link-forget")
    page.click("#link-undo")
    expect(status).to_contain_text("2 decided by you")
    with page.context.new_page() as tab:
        tab.goto(page.url)
        drop_file(tab, "may.csv", VISITORS.encode(), "#link-a")
        expect(tab.locator("#link-status")).to_contain_text("3 rows")
    page.goto(f"{page.url}&again")
    expect(status).to_contain_text("7 rows")
    page.click("#link-forget")
    expect(page.locator("#link-undo")).to_be_focused()
    stored = """async () => {
      const { recallDrafts, recallLinks } = await import("./database.js");
      return [await recallDrafts("link"), await recallLinks()];
    }"""
    assert page.evaluate(stored) == [[], []]


def test_it_asks_before_leaving_only_if_the_browser_stores_nothing(page):
    candidate(page, "C07").click()
    assert not page.evaluate(ASKS_BEFORE_LEAVING)
    page.evaluate("() => { indexedDB.open = () => { throw new Error('Refused.'); }; }")
    candidate(page, "No match").click()
    expect(page.locator("#alert")).to_contain_text("could not store your work")
    assert page.evaluate(ASKS_BEFORE_LEAVING)
    saved_rows(page)
    assert not page.evaluate(ASKS_BEFORE_LEAVING)
    expect(page.locator("#link-save")).to_be_focused()
    page.click("#to-lyrics")
    expect(page.locator("#alert")).to_contain_text("could not store your work")


@pytest.mark.parametrize("column", ["company", "2"])
def test_a_list_of_ones_own_keeps_its_column(url, open_page, column):
    page = open_page(f"{url}?mode=link")
    page.click("#open-lists")
    page.fill("#list-source", "name,company\n山田太郎,青葉商事\n")
    page.click("#list-options summary")
    page.fill("#list-options [name=word_column]", column)
    page.keyboard.press("Tab")
    expect(page.locator("#list-summary td").first).to_have_text("青葉商事")
    page.click("#list-use")
    expect(page.locator("#link-a-status")).to_contain_text("青葉商事")
    expect(page.locator("#link-a-word-first")).to_have_value("company")


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_each_file_has_its_own_columns(open_link, screen):
    page = open_link(VISITORS.encode("cp932"), MEMBERS.encode("utf-16"), **screen)
    expect(page.locator("#link-b-status")).to_contain_text("Choose the column that holds the names")
    page.select_option("#link-b-word-first", "姓")
    page.select_option("#link-b-word-second", "名")
    expect(candidate(page, "伊藤裕子")).to_contain_text(MARKUP)
    assert_fits(page)
    page.select_option("#link-a-same", "生年月日")
    expect(page.locator("#link-status")).to_contain_text("in both lists, or in neither")
    page.select_option("#link-b-same", "birth")
    expect(page.locator("#link-notes")).to_contain_text("1 of 2 rows have no value in 生年月日")
    rows = saved_rows(page)
    assert [row["status"] for row in rows] == ["match", "no match", "unreadable"]
    cells = [rows[0][name] for name in ("first.メモ", "second.名", "second.note")]
    assert cells == ["'=1+1", "優子", "'@二"]

    page.click("#language")
    page.select_option("#link-b-same", "note")
    expect(page.locator("#link-notes p")).to_contain_text(
        ["2行のうち1行", "一致する行がありません"]
    )
    book = workbook({"A1": "氏名", "B1": "姓", "A2": "服部 俊介", "B2": "服部"})
    drop_file(page, "台帳.xlsx", book, "#link-b")
    expect(page.locator("#link-views")).to_contain_text("一致（1）")
    expect(page.locator("#link-b-word-first")).to_have_value("氏名")
    expect(page.locator("#link-a-same")).to_have_value("")


def test_a_wrong_guess_at_the_columns_is_no_dead_end(open_link):
    first = "名前,相手,カナ\n★,ヒガシ サチコ,\n".encode()
    page = open_link(first, "名前,読み\n東 幸子,えいぎょう\n".encode())
    expect(page.locator("#link-a-status")).to_contain_text("no word that can be read")
    page.select_option("#link-a-word-first", "相手")
    expect(page.locator("#link-b-reading-first")).to_have_value("読み")
    page.select_option("#link-b-reading-first", "")
    expect(page.locator("#link-b-status")).to_contain_text("1 row")
    (row,) = saved_rows(page)
    assert [cell for name, cell in row.items() if name.startswith("second.")] == [
        "東 幸子",
        "ヒガシサチコ",
        "えいぎょう",
    ]


def test_a_long_list_is_shown_and_saved_in_parts(open_link):
    lines = (f"イトウ ユウコ,{number}{'長' * 500}\n" for number in range(2000))
    page = open_link(f"名前,メモ\n{''.join(lines)}".encode("cp932"), CLIENTS.read_bytes())
    expect(page.locator("#link-rows li")).to_have_count(30)
    page.get_by_role("button", name="Next page").click()
    expect(page.locator("#link-pages")).to_contain_text("31–60 of 2,000")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("0")
    expect(page.locator("#link-row-31")).to_be_focused()
    rows = saved_rows(page)
    assert [row["first.メモ"].rstrip("長") for row in rows] == list(map(str, range(2000)))
    assert [row["status"] for row in rows[28:31]] == ["check", "confirmed no match", "check"]


def test_the_example_can_be_tried(url, open_page):
    page = open_page(f"{url}?mode=link")
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator("#link-rows .reason")).to_contain_text(["Another row", "legal forms"])


def test_a_csv_of_too_many_lines_is_refused(api):
    assert api.post("csv", json={"rows": [["a"]] * 100_000}).text.count("a") == 100_000
    refused = api.post("csv", json={"rows": [["a"]] * 100_001})
    assert refused.status_code == 422
    assert "at most 100000 items" in refused.json()["error"]
