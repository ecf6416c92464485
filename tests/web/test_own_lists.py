"""The word lists that visitors post: the dialog, the limits, and who can reach them."""

import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

import kikiwake as kw
from kikiwake._web import own_lists
from kikiwake._web.replies import OwnList
from web.pages import assert_fits, drop_file, paste_list
from web.samples import MARKUP, PHONE, STATIONS

FRUIT = "単語,読み,色\n林檎,りんご,赤\n苺,いちご,赤\n★,,\n蜜柑,みかん,橙\n"


def workbook(cells):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for place, text in cells.items():
        book.active[place] = text
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_a_dropped_list_is_shown_as_it_was_read_and_then_searched(url, open_page, screen):
    page = open_page(f"{url}?q=だんご", **screen)
    expect(page.locator("#hits li")).to_have_count(4)
    drop_file(page, "果物.csv", f"{FRUIT}{MARKUP},めろん,緑\n".encode("cp932"))
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Read 4 words from 果物.csv")
    expect(dialog).to_contain_text("in cp932, with a header on line 1")
    expect(dialog).to_contain_text("Skipped 1 row (cannot be read), at line 4.")
    expect(dialog.locator("td:first-child")).to_have_text(["林檎", "苺", "蜜柑", MARKUP])
    assert_fits(page)
    page.get_by_role("button", name="Use this list").click()
    page.get_by_label("色").first.select_option("赤")
    expect(page.locator("#hits button")).to_have_text(["林檎", "苺"])

    stranger = open_page(page.url, locale="ja-JP")
    expect(stranger.get_by_role("status")).to_contain_text("「果物.csv」はこのブラウザにありません")
    page.click("#open-lists")
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#status")).to_contain_text("果物.csv is not in this browser")


def test_no_list_replaces_another_and_each_file_is_read_afresh(url, open_page):
    book = openpyxl.load_workbook(io.BytesIO(workbook({"A1": "林檎"})))
    book.create_sheet("野菜")["A1"] = "大根"
    book.save(sheets := io.BytesIO())
    page = open_page(f"{url}?q=だんご")
    own, dialog = page.locator("#words-list option[value^=own]"), page.get_by_role("dialog")

    def use(tab, word):
        expect(tab.locator("#list-summary")).to_contain_text(word)
        tab.click("#list-use")
        expect(tab.locator("#hits")).to_contain_text(word)

    with page.context.new_page() as tab:
        tab.goto(page.url)
        expect(tab.locator("#hits li")).to_have_count(4)
        drop_file(page, "a.xlsx", sheets.getvalue())
        dialog.get_by_text("How to read it", exact=True).click()
        dialog.get_by_label("Sheet").fill("野菜")
        expect(page.locator("#list-summary td").first).to_have_text("大根")
        use(page, "大根")
        drop_file(page, "a.xlsx", sheets.getvalue())
        dialog.get_by_label("Word column").fill("果物")
        drop_file(page, "a.xlsx", sheets.getvalue())
        use(page, "林檎")
        drop_file(tab, "a.xlsx", workbook({"A1": "蜜柑"}))
        expect(tab.locator("#list-status")).to_contain_text("will be called a.xlsx (2)")
        use(tab, "蜜柑")
        expect(own).to_have_count(3)

    page.click("#open-lists")
    expect(page.locator("#list-source")).to_be_focused()
    page.keyboard.press("Enter")
    dialog.get_by_role("button", name="Remove").first.click()
    expect(page.locator("#own-lists button:focus")).to_have_text("Undo")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("button", name="Remove")).to_have_count(3)
    page.reload()
    expect(own).to_have_text(["a.xlsx", "a.xlsx (2)", "a.xlsx (野菜)"])
    expect(page.locator("#hits button")).to_have_text(["林檎"])


def test_a_list_that_the_server_has_dropped_is_sent_again(url, open_page, api):
    page = open_page(f"{url}?q=だんご")
    with page.expect_response("**/api/lists?*") as posting:
        paste_list(page, FRUIT)
    expect(page.locator("#hits li")).to_have_count(3)
    assert api.delete(f"lists/{posting.value.json()['id']}").json() == {"removed": True}
    page.reload()
    expect(page.locator("#hits li")).to_have_count(3)


def test_what_is_wrong_with_a_file_is_told_in_the_readers_language(url, open_page, api):
    book = openpyxl.load_workbook(io.BytesIO(workbook({"A1": "林檎"})))
    book.create_sheet("野菜")["A1"] = "大根"
    book.save(sheets := io.BytesIO())
    counts = "単語,回数,零\n林檎,多い,0\n"
    cases = [
        (sheets.getvalue(), "", "シート「野菜」は読み込んでいません"),
        (sheets.getvalue(), "sheet=魚", "シート「魚」はありません"),
        ("単語,読み\n林檎,りんご,赤\n", "header_line=1", "2行目は3列"),
        ("単語,色,色\n林檎,赤,青\n", "", "「色」という名前の列が複数"),
        ('単語,読み\n"林檎,りんご\n苺,いちご\n', "name=果物.csv", "2行目付近"),
        ("林檎 りんご\n蜜柑 みかん\n", "", "空白で区切られて"),
        ('["林檎",\n"苺" "桃"]', "", "JSON の2行目"),
        ('[{"word": "林檎"}, "苺"]', "", "2番目の項目"),
        ('{"果物": ["林檎"], "野菜": ["大根"]}', "", "「果物」「野菜」"),
        (FRUIT, "header_line=9", "9行目"),
        (FRUIT, "encoding=ascii", "「ascii」では読めません"),
        (FRUIT, "word_column=名", "列「名」はありません"),
        (counts, "frequency_column=回数", "「林檎」の値は「多い」"),
        (counts, "frequency_column=零", "0より大きい数がありません"),
        ("単語,読み\n林檎,ringo\n", "", "アルファベット"),
        ("単語,備考\n林檎,りんご\n蜜柑,みかん\n", "", "列「備考」が読みなら"),
        ("林檎,くだもの\n大根,やさい\n", "", "音が合いません"),
        ("果物,一覧\n\n単語,読み\n林檎,りんご\n", "", "3行目を見出しとし"),
    ]
    page = open_page(url, locale="ja-JP")
    word = """async ([file, { code, details, error }]) => {
      const { problems, otherProblem } = (await import(file)).default;
      return (problems[code] ?? otherProblem)(details, error);
    }"""
    for data, options, cause in cases:
        problem = api.post(f"lists?{options}", content=data).json()
        if summary := problem.get("summary"):
            problem = summary["warning_codes"][0] | {"error": summary["warnings"][0]}
        assert cause in page.evaluate(word, ["./ja.js", problem])
        assert not re.search("--|undefined", page.evaluate(word, ["./en.js", problem]))

    drop_file(page, "果物.xlsx", sheets.getvalue())
    expect(page.locator("#list-summary")).to_contain_text("形式は シート「Sheet」")
    expect(page.locator("#list-summary .bad")).to_contain_text(cases[0][2])
    drop_file(page, "果物.csv", "一覧\n林檎\n".encode())
    page.get_by_role("dialog").get_by_text("読み込みの設定", exact=True).click()
    page.get_by_role("dialog").get_by_label("見出しの行").fill("１")
    expect(page.locator("#list-summary")).to_contain_text("見出しは1行目です")


def test_a_list_is_reached_by_its_id_alone(api):
    posted = OwnList.model_validate(api.post("lists?name=fruit", content=FRUIT).json())
    asked = {"q": "だんご", "k": 1}
    hits = api.get("search", params=asked | {"list": posted.id}).json()["hits"]
    assert (hits[0]["word"], hits[0]["fields"]) == ("林檎", {"色": "赤"})
    refusal = api.get("search", params=asked | {"list": "fruit"})
    assert refusal.json()["code"] == "unknown_list"
    assert posted.id not in refusal.text + api.get("options").text
    api.delete(f"lists/{posted.id}")
    assert api.get("search", params=asked | {"list": posted.id}).json()["code"] == "unknown_list"


def test_the_name_of_a_list_is_never_read_as_a_path(api, tmp_path):
    (path := tmp_path / "secret.csv").write_text(STATIONS, encoding="utf-8")
    for name in (str(path), "stations.csv", "-"):
        assert api.post("lists", params={"name": name}).json()["code"] == "no_words"
    assert api.get("search", params={"q": "ア", "list": path}).json()["code"] == "unknown_list"


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.test"},
        {"Origin": "null"},
    ],
)
def test_another_site_cannot_post(api, headers):
    response = api.post("lists", content=FRUIT, headers=headers)
    assert (response.status_code, response.json()["code"]) == (403, "other_site")


def test_a_workbook_is_read_and_a_list_past_a_limit_is_refused(api):
    posted = api.post("lists", content=workbook({"A1": "林檎", "A2": "蜜柑"})).json()
    assert [entry["reading"] for entry in posted["sample"]] == ["リンゴ", "ミカン"]
    for data, code in [
        (b"a" * (4 * 2**20 + 1), "too_large"),
        ("ア\n".encode() * 100_100, "too_many_rows"),
        (workbook({"A1": "林檎", "ZZ90000": "蜜柑"}), "too_many_rows"),
        (workbook({"A1": "林檎"})[:500], "not_xlsx"),
    ]:
        assert api.post("lists", content=data).json()["code"] == code


def test_the_list_that_has_lain_unused_longest_is_dropped(monkeypatch):
    monkeypatch.setattr(own_lists, "MAX_LISTS", 2)
    held, index = own_lists.OwnLists(), kw.Index(["アシモト"])
    first, second = held.add(index, 1), held.add(index, 1)
    held.get(first)
    third = held.add(index, 1)
    assert [held.get(one) for one in (first, second, third)] == [index, None, index]
    large = held.add(index, own_lists.MAX_BYTES_IN_ALL)
    assert [held.get(one) for one in (third, large)] == [None, index]
    monkeypatch.setattr(own_lists, "UNUSED_SECONDS", -1)
    assert held.get(large) is None
