"""What the browser keeps: the drafts of several tabs, and those of an earlier release."""

from playwright.sync_api import expect

from web.pages import drop_file, let_time_pass, paste_list, saved_file

GLOSSARY = "会津若松,あいづわかまつ\n猪苗代,いなわしろ\n"
TEXT = "こんにちは。\r\n次は、愛ず若松です。\r\nその次は、いなわ白です。\r\n"
STORE_AS_BEFORE = """async ([drafts, glossary]) => {
  for (const [mode, state] of Object.entries(drafts)) {
    localStorage.setItem(`kikiwake.${mode}`, JSON.stringify({ state, past: [] }));
  }
  const [name, bytes] = ["用語.csv", new TextEncoder().encode(glossary).buffer];
  const opening = indexedDB.open("kikiwake");
  opening.onupgradeneeded = () => opening.result.createObjectStore("lists", { keyPath: "name" })
    .put({ name, bytes, options: {}, read: { id: "dropped", entries: 2, filters: {} } });
  await new Promise((done) => (opening.onsuccess = done));
  opening.result.close();
}"""


def test_what_an_earlier_release_stored_opens_whole(url, open_page):
    def place(text, word):
        start = TEXT.index(text)
        return {"start": start, "end": start + len(text), "text": text, "word": word}

    file = {"name": "a.txt", "encoding": "cp932", "byte_order_mark": False, "lineEnd": "\r\n"}
    lock = {"word": "枕", "reading": "マクラ", "start": 0, "end": 3, "sung": "サクラ"}
    drafts = {
        "lyrics": {"lyrics": "さくら", "settings": "list=songs.csv", "locks": [lock], "bans": []},
        "text": {"text": TEXT, "file": file, "settings": ""}
        | {"accepted": [place("いなわ白", "猪苗代")], "rejected": [place("愛ず若松", "会津若松")]},
    }
    page = open_page(f"{url}docs")
    page.evaluate(STORE_AS_BEFORE, [drafts, GLOSSARY])
    page.goto(f"{url}?mode=text")
    expect(page.locator(".match")).to_have_class(["match rejected", "match accepted"])
    assert saved_file(page) == ("a.mended.txt", TEXT.replace("いなわ白", "猪苗代").encode("cp932"))
    page.evaluate("navigator.clipboard.writeText('別の話です。')")
    page.locator("#text-source").select_text()
    page.keyboard.press("Control+V")
    expect(page.locator("#text-name")).to_be_empty()
    page.click("#to-lyrics")
    expect(page.locator(".part.locked b")).to_have_text("枕")


def test_the_song_of_a_closed_tab_is_offered_and_undo_skips_half_typed_text(url, open_page):
    page = open_page(f"{url}?mode=lyrics")
    source, others = page.locator("#lyrics-source"), page.locator("#lyrics-drafts button")
    with page.context.new_page() as tab:
        tab.goto(page.url)
        tab.fill("#lyrics-source", "はしもと")
        expect(others).to_contain_text(["はしもと"])
    source.focus()
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "こお", "selectionStart": 2, "selectionEnd": 2})
    let_time_pass(page)
    ime.send("Input.insertText", {"text": "郡山"})
    page.reload()
    page.click("#lyrics-drafts summary")
    others.click()
    expect(others).to_contain_text(["郡山"])
    for text in ("はしもと", "郡山"):
        expect(source).to_have_value(text)
        page.click("#lyrics-undo")
    expect(source).to_have_value("")
    expect(page.locator("#lyrics-redo")).to_be_focused()
    page.click("#lyrics-redo")
    page.locator(".part").first.click()
    page.click("#ban-word")
    page.locator("#banned button").press("Enter")
    expect(page.locator("#lyrics-undo")).to_be_focused()


def test_many_visits_to_one_song_do_not_push_out_another(url, open_page):
    visits = """async () => {
      const { recallDrafts, rememberDraft } = await import("./database.js");
      await rememberDraft("lyrics", { lyrics: "さくら" }, "first");
      for (let n = 0; n < 25; n++) {
        await rememberDraft("lyrics", { lyrics: `うさぎおいしかのやま${n}` }, `visit ${n + 10}`);
      }
      return (await recallDrafts("lyrics")).map(({ state }) => state.lyrics);
    }"""
    kept = open_page(url).evaluate(visits)
    assert kept == [*(f"うさぎおいしかのやま{n}" for n in range(24, 5, -1)), "さくら"]


def test_a_transcript_that_makes_way_for_a_file_is_offered(url, open_page):
    page = open_page(f"{url}?mode=text")
    page.fill("#text-source", "手で直した文です。")
    drop_file(page, "a.txt", TEXT.encode())
    expect(page.locator("#text-name")).to_contain_text("a.txt")
    expect(page.locator("#text-drafts button")).to_contain_text(["手で直した文です。"])
    page.reload()
    expect(page.locator("#text-drafts button")).to_contain_text(["手で直した文です。"])


def test_a_glossary_that_replaces_one_of_its_name_is_searched_afresh(url, open_page):
    page = open_page(f"{url}?mode=text")
    page.fill("#text-source", TEXT)
    paste_list(page, GLOSSARY.splitlines()[0])
    expect(page.locator(".match")).to_have_count(1)
    page.click("#to-words")
    page.click("#open-lists")
    page.get_by_role("button", name="Remove").click()
    page.keyboard.press("Escape")
    paste_list(page, GLOSSARY)
    page.click("#to-text")
    expect(page.locator(".match")).to_have_count(2)
