"use strict";

const TEXT = {
  en: {
    other: "日本語",
    tagline: "Japanese words that sound alike",
    query: "A word or phrase, in kana or kanji",
    list: "Word list",
    profile: "Profile",
    count: "Hits",
    any: "Any",
    names: {
      nouns: "Nouns", people: "People", places: "Places", all: "All nouns",
      parody: "Parody lyrics", spelling: "Spelling variants",
    },
    same: "same", near: "near", far: "far",
    legend: "Your mora is above the word's, and its cost below.",
    keys: "Keys: / to type, ↑ ↓ to move, Enter to copy a word.",
    waiting: "Searching… A built-in list takes up to a minute on its first use.",
    found: (reading, count) => `Read as ${reading}. ${count} ${count === 1 ? "hit" : "hits"}.`,
    copied: (word) => `Copied ${word}.`,
    notCopied: "The browser did not allow copying.",
    refused: (cause) => cause,
    offline: "The server did not answer. Is kikiwake serve still running?",
  },
  ja: {
    other: "English",
    tagline: "音の似た言葉をさがす",
    query: "言葉やフレーズ（かな・漢字）",
    list: "単語リスト",
    profile: "プロファイル",
    count: "件数",
    any: "すべて",
    names: {
      nouns: "普通名詞", people: "人名", places: "地名", all: "すべての名詞",
      parody: "替え歌・空耳", spelling: "表記ゆれ",
    },
    same: "同じ", near: "近い", far: "遠い",
    legend: "上が入力の音、中央が単語の音、下がコストです。",
    keys: "キー操作: / で入力、↑ ↓ で移動、Enter で単語をコピー。",
    waiting: "検索中… 組み込みリストは初回の準備に1分ほどかかることがあります。",
    found: (reading, count) => `読み: ${reading}（${count}件）`,
    copied: (word) => `「${word}」をコピーしました。`,
    notCopied: "ブラウザがコピーを許可しませんでした。",
    refused: (cause) => `この入力では検索できません。かなで入力してみてください。（${cause}）`,
    offline: "サーバーが応答しません。kikiwake serve は動いていますか？",
  },
};
const PAUSE_MS = 60;
const SLOW_MS = 700;
const SPELLINGS_SHOWN = 4;
const byId = (id) => document.getElementById(id);
const address = new URLSearchParams(location.search);
let language = (address.get("lang") ?? navigator.language).startsWith("ja") ? "ja" : "en";
let offer = { lists: [], profiles: [], filters: {} };
let composing = false;
let pause, request;

function say(message, isBad = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("bad", isBad);
}

function fill(select, names, chosen) {
  const labels = new Map(Object.entries(TEXT[language].names));
  select.replaceChildren(...names.map((name) => new Option(labels.get(name) ?? name, name)));
  if (names.includes(chosen)) select.value = chosen;
}

function drawFilters(chosen) {
  const filters = Object.entries(offer.filters[byId("list").value] ?? {}).map(([column, values]) => {
    const choices = values.map((value) => {
      const condition = `${column}=${value}`;
      return new Option(value, condition, false, chosen.includes(condition));
    });
    const select = element("select", "", new Option(TEXT[language].any, ""), ...choices);
    select.name = "where";
    return element("label", "", column, select);
  });
  byId("filters").replaceChildren(...filters);
}

function drawForm(chosen) {
  const text = TEXT[language];
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = text[node.dataset.text];
  byId("language").textContent = text.other;
  fill(byId("list"), offer.lists, chosen.get("list"));
  fill(byId("profile"), offer.profiles, chosen.get("profile"));
  drawFilters(chosen.getAll("where"));
}

async function copy(word) {
  try {
    await navigator.clipboard.writeText(word);
    say(TEXT[language].copied(word));
  } catch {
    say(TEXT[language].notCopied, true);
  }
}

function hitOf(hit) {
  const word = element("button", "", hit.word);
  word.addEventListener("click", () => copy(hit.word));
  const more = [hit.spellings.slice(0, SPELLINGS_SHOWN).join("、"), ...Object.values(hit.fields)];
  const details = element("div", "soft", [hit.reading, ...more].filter(Boolean).join(" · "));
  const distance = element("span", "number soft", hit.distance.toFixed(2));
  const item = element("li", "", element("div", "entry", word, details), alignment(hit.alignment), distance);
  item.lang = "ja";
  return item;
}

function settings() {
  return new URLSearchParams([...new FormData(byId("form"))].filter(([, value]) => value));
}

async function search() {
  const [text, asked] = [TEXT[language], settings()];
  // An IME shows the letters of an unfinished kana, as in あしおt. They are not yet a sound.
  const query = (composing ? byId("q").value.replace(/[a-zａ-ｚ]+$/, "") : byId("q").value).trim();
  if (!composing) history.replaceState(null, "", `?${asked}&lang=${language}`);
  request?.abort();
  const { signal } = (request = new AbortController());
  const slow = setTimeout(() => signal.aborted || say(text.waiting), SLOW_MS);
  let [hits, message, isBad] = [[], "", false];
  if (query) {
    byId("hits").setAttribute("aria-busy", "true");
    asked.set("q", query);
    try {
      const result = await (await fetch(`api/search?${asked}`, { signal })).json();
      [hits, isBad] = [result.hits ?? [], !result.hits];
      message = isBad ? text.refused(result.error) : text.found(result.reading, hits.length);
    } catch {
      [message, isBad] = [text.offline, true];
    }
  }
  clearTimeout(slow);
  if (signal.aborted) return;
  byId("hits").replaceChildren(...hits.map(hitOf));
  byId("hits").setAttribute("aria-busy", "false");
  say(message, isBad);
}

function searchSoon() {
  clearTimeout(pause);
  pause = setTimeout(search, PAUSE_MS);
}

function move(event) {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [byId("q"), ...byId("hits").querySelectorAll("button")];
  const at = stops.indexOf(document.activeElement);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const toQuery = at !== 0 && (event.key === "/" || event.key === "Escape");
  const next = toQuery ? stops[0] : at >= 0 && stops[at + step];
  if (next) {
    event.preventDefault();
    next.focus();
  }
}

async function start() {
  byId("q").value ||= address.get("q") ?? "";
  byId("k").value = address.get("k");
  byId("k").value ||= "20";
  drawForm(address);
  byId("q").addEventListener("compositionstart", () => (composing = true));
  byId("q").addEventListener("compositionend", () => {
    composing = false;
    searchSoon();
  });
  byId("list").addEventListener("input", () => drawFilters([]));
  byId("form").addEventListener("input", searchSoon);
  byId("form").addEventListener("submit", (event) => {
    event.preventDefault();
    searchSoon();
  });
  byId("language").addEventListener("click", () => {
    language = language === "ja" ? "en" : "ja";
    drawForm(settings());
    search();
  });
  document.addEventListener("keydown", move);
  offer = await (await fetch("api/options")).json();
  drawForm(address);
  search();
}

start().catch(() => say(TEXT[language].offline, true));
