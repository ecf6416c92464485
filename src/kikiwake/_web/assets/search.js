// The Words mode: it searches as you type. Its settings are those of the address.
import { amend, currentAddress, goTo, settle, startOver, typeInto } from "./address.js";
import { filtersOf, offer, withList } from "./catalog.js";
import { call } from "./client.js";
import { Controls, withSetting } from "./controls.js";
import { say } from "./language.js";
import { copy } from "./output.js";
import { Status } from "./status.js";
import { afterPause, alignmentOf, button, byId, isTyping, keepingFocus, onTypedOver, percent, redrawList } from "./widgets.js";

const PAUSE_MS = 60;
const MAX_QUERY_CHARACTERS = 64;
const LONGEST_IN_ADDRESS = 640;
const DEFAULT_COUNT = "20";
const SPELLINGS_SHOWN = 4;
const RARER_SETTINGS = ["k", "min_similarity", "max_distance", "unique", "exclude_same"];
const SETTINGS = ["q", "list", "profile", "match", "familiarity", "where", ...RARER_SETTINGS];
const EXAMPLES = {
  alike: "q=ありがとう&list=common&exclude_same=true",
  rhyme: "q=最高&list=common&profile=rhyme",
  misheard: "q=しゅみれーしょん&list=nouns&profile=hearing",
  part: "q=ぺんぎん&list=nouns&profile=spelling&match=inside",
};

const box = byId("q");
const status = new Status(byId("status"), byId("hits"));
let isComposing = false;
let pasted = ""; // The box drops line breaks, and Lyrics needs them.
let sendToLyrics;

function settings() {
  // An address may have gained other parameters on its way, and the API would refuse them.
  const address = new URLSearchParams([...currentAddress()].filter(([name]) => SETTINGS.includes(name)));
  if (address.has("match")) address.set("match", address.get("match").toLowerCase());
  return address;
}

// Another server may have other defaults, so the address names the list and the profile that were used.
function nameDefaults() {
  const address = settings();
  for (const [name, [first]] of Object.entries({ list: offer.lists, profile: offer.profiles })) {
    if (first && !address.get(name)) address.set(name, first);
  }
  if (address.size !== settings().size) amend(address);
}

const profileOf = (address) => address.get("profile") || offer.profiles[0];
const hasThreshold = (address) => address.get("min_similarity") || address.get("max_distance");

// A pasted page of text would make an address that the server cannot take on a reload.
const withQuery = (before) => withSetting(before, "q", [[...box.value].slice(0, LONGEST_IN_ADDRESS).join("")]);

function change(next) {
  // Rhyme has its own way to match, and all the hits can be had only within a threshold.
  if ((profileOf(next) === "rhyme") !== (profileOf(settings()) === "rhyme")) next.delete("match");
  if (next.get("k") === "all" && !hasThreshold(next)) next.delete("k");
  goTo(withQuery(next));
  drawControls();
  search();
}

function drawControls() {
  const controls = new Controls("words", settings(), change);
  const list = settings().get("list") || offer.lists[0];
  const profile = profileOf(settings());
  const plain = (values) => values.map((value) => [value, value]);
  const counts = [...plain(["10", "20", "50", "100"]), ...(hasThreshold(settings()) ? [["all", say.words.allHits]] : [])];
  const shares = ["0.5", "0.6", "0.7", "0.8", "0.9"].map((share) => [share, percent(share)]);
  keepingFocus(() => {
    byId("words-controls").replaceChildren(
      controls.list(say.list, list),
      controls.profile(),
      controls.menu("match", say.words.match, say.words.matches, profile === "rhyme" ? "rhyme" : "whole"),
      controls.familiarity(),
      ...controls.filters(list),
    );
    byId("words-more-controls").replaceChildren(
      controls.menu("k", say.words.count, counts, DEFAULT_COUNT),
      controls.menu("min_similarity", say.words.minSimilarity, [["", say.noLimit], ...shares]),
      controls.menu("max_distance", say.words.maxDistance, [["", say.noLimit], ...plain(["0", "1", "2", "3", "5"])]),
      controls.menu("unique", say.words.unique, [...say.words.uniques, ...plain(Object.keys(filtersOf(list)))]),
      controls.checkbox("exclude_same", say.words.excludeSame),
    );
  });
}

function hitOf(hit) {
  const id = `hit-${JSON.stringify([hit.word, hit.reading, hit.fields])}`;
  const word = button(hit.word, () => copy(hit.word, word), { id, lang: "ja" });
  const more = [hit.spellings.slice(0, SPELLINGS_SHOWN).join("、"), ...Object.values(hit.fields)];
  const details = element("div", "soft", [hit.reading, ...more].filter(Boolean).join(" · "));
  details.lang = "ja";
  const distance = element("span", "", say.words.distance(hit.distance.toFixed(2)));
  const shown = hit.rhyme_morae ? [element("b", "", say.words.rhymeMorae(hit.rhyme_morae))] : [element("b", "", percent(hit.similarity)), distance];
  // The start of a line would be the same long row of dropped morae in every rhyme.
  const steps = hit.alignment.filter((step) => step.word || !hit.rhyme_morae);
  return element("li", "", element("div", "entry", word, details), alignmentOf(steps), element("span", "number soft", ...shown));
}

function drawHits(hits) {
  redrawList(byId("hits"), hits.map(hitOf), box);
  byId("legend-figures").textContent = hits.some((hit) => hit.rhyme_morae) ? say.words.rhymeLegend : say.words.distanceLegend;
  byId("legend").hidden = !hits.length;
}

function exampleOf([name, address]) {
  const link = element("a", "", say.words.examples[name]);
  link.href = `?${address}`;
  return element("li", "", link);
}

function offerToLyrics() {
  const withoutSpaces = (text) => text.replace(/\s/g, "");
  const lyrics = withoutSpaces(pasted) === withoutSpaces(box.value) ? pasted : box.value;
  return button(say.words.toLyrics, () => sendToLyrics(lyrics));
}

async function search() {
  // An IME shows the letters of an unfinished kana, as in あしおt. They are not yet a sound.
  const query = (isComposing ? box.value.replace(/[a-zａ-ｚ]+$/, "") : box.value).trim();
  const length = [...query].length;
  byId("examples").replaceChildren(...(query ? [] : Object.entries(EXAMPLES).map(exampleOf)));
  document.title = query ? `${query.slice(0, MAX_QUERY_CHARACTERS)} · kikiwake` : "kikiwake";
  if (!query || length > MAX_QUERY_CHARACTERS) {
    status.cancel();
    drawHits([]);
    if (!query) return status.show(say.words.tryThese);
    return status.refuse({ code: "too_long", details: { limit: MAX_QUERY_CHARACTERS, length } }, offerToLyrics());
  }
  const parameters = settings();
  parameters.set("q", query);
  parameters.set("k", parameters.get("k") || DEFAULT_COUNT);
  const outcome = await status.follow((waiting) =>
    withList(settings().get("list"), waiting, (list) => {
      parameters.set("list", list);
      return call("search", { query: parameters, ...waiting });
    }),
  );
  if (!outcome) return;
  drawHits(outcome.answer?.hits ?? []);
  if (outcome.problem) return status.refuse(outcome.problem);
  nameDefaults();
  status.show(say.words.found(outcome.answer.readings.join(" / "), outcome.answer.hits.length));
}

function takeQuery() {
  if (byId("words").hidden) return;
  if (!isComposing) typeInto(withQuery(settings()));
  search();
}

// To switch to another window is no sign that the query is finished.
function leaveBox() {
  if (byId("words").hidden || document.activeElement === box) return;
  typeInto(withQuery(settings()));
  settle();
}

export const words = {
  start(toLyrics) {
    sendToLyrics = toLyrics;
    const takeSoon = afterPause(PAUSE_MS, takeQuery);
    box.addEventListener("input", takeSoon);
    box.addEventListener("input", () => box.value || startOver());
    onTypedOver(box, startOver);
    box.addEventListener("blur", leaveBox);
    box.addEventListener("paste", (event) => (pasted = event.clipboardData.getData("text")));
    box.addEventListener("compositionstart", () => (isComposing = true));
    box.addEventListener("compositionend", () => {
      isComposing = false;
      takeSoon();
    });
    byId("form").addEventListener("submit", (event) => {
      event.preventDefault();
      takeQuery();
      settle();
    });
  },

  // The address has changed, and the box follows it.
  open() {
    box.value = settings().get("q") ?? "";
    byId("words-more").open ||= RARER_SETTINGS.some((name) => settings().get(name));
    if (!box.value || matchMedia("(hover: hover)").matches) box.focus();
  },

  draw() {
    drawControls();
    search();
  },

  leave: () => status.cancel(),
  useList: (name) => change(withSetting(settings(), "list", [name])),

  onKey(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const stops = [box, ...byId("hits").querySelectorAll("button")];
    const at = stops.indexOf(document.activeElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const toQuery = !isTyping(event) && (event.key === "/" || event.key === "Escape");
    const next = toQuery ? box : at >= 0 && stops[at + step];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  },
};
