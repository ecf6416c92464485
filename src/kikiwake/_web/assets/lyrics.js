// The Lyrics mode: a parody of a song, which is made again around each choice of the writer's.
import { offer, withList } from "./catalog.js";
import { call, decodeFile } from "./client.js";
import { asFields, Controls, withSetting } from "./controls.js";
import { Draft } from "./draft.js";
import { say } from "./language.js";
import { asAnswered, asSent, lockOn, overlap, throughEdit, without } from "./locks.js";
import { copy, save } from "./output.js";
import { drawSong, revealChosen } from "./song.js";
import { asText, isTimed, looksTimed, nameOf } from "./song-file.js";
import { Status } from "./status.js";
import { recall, remember } from "./storage.js";
import { afterPause, button, byId, keepingFocus, onFileChosen, onFileDropped, redrawList } from "./widgets.js";

const PAUSE_MS = 250;
const STEPS_STORED = 30;
const ALTERNATIVES = 12;
const VERSIONS = 4;
const NO_SONG = { lines: [], lyrics: "" };
// 故郷 (1914), whose words are out of copyright.
const EXAMPLE = "兎追いしかの山\n小鮒《こぶな》釣りしかの川\n夢は今もめぐりて\n忘れがたき故郷《ふるさと》";

const source = byId("lyrics-source");
const status = new Status(byId("lyrics-status"), byId("song"));
const draft = new Draft("lyrics", { lyrics: "", settings: "", locks: [], bans: [] }, STEPS_STORED, draw);
let song = NO_SONG; // The last answer, with the lyrics that it was made from.
let isCurrent = false; // Whether that answer is the song as it now is.
let working = null; // The latest request, until it is done.
let notice = ""; // What the next answer must tell the writer.
let chosen = null; // The line number and the first mora of the word whose alternatives are open.

const settings = () => new URLSearchParams(draft.state.settings);
// A song needs words that its listeners know, and most of the default list's are rare.
const listName = () => settings().get("list") ?? (offer.lists[0] === "nouns" ? "common" : offer.lists[0]);
// A dictionary holds the song's own words, and would give the song back as it was.
const avoidsOwnWords = () => offer.builtin.includes(listName());

function change(changes) {
  draft.change(changes);
  draw();
}

const withLyrics = (lyrics) => ({ lyrics, locks: throughEdit(draft.state.locks, draft.state.lyrics, lyrics) });
// The song on show may be older than the text in the box.
const asOfNow = (locks) => throughEdit(locks, song.lyrics, draft.state.lyrics);

function withLocked(line, words) {
  const { locks, bans } = draft.state;
  return {
    locks: [...asOfNow(words.map((word) => lockOn(line, word))), ...without(locks, line, words)],
    bans: bans.filter((ban) => !words.some(({ word }) => word === ban)),
  };
}

async function decide(changes) {
  draft.change(changes);
  source.value = draft.state.lyrics;
  await write();
  revealChosen();
}

const actions = {
  choose(line, part) {
    chosen = part && { line: line.number, start: part.start };
    drawResult();
    revealChosen();
  },

  lock: (line, words) => decide(withLocked(line, words)),
  unlock: (line, word) => decide({ locks: without(draft.state.locks, line, [word]) }),

  // A word that was typed may have no reading, so it is tried before it is kept.
  lockOwn(line, word) {
    const changes = withLocked(line, [word]);
    return propose((waiting) => parodyOf({ ...draft.state, ...changes }, waiting), () => changes);
  },

  // The locks on the `touched` stretches cannot hold after the new cuts or the new reading.
  mark(line, choice, touched) {
    const [{ line: number }] = asOfNow([lockOn(line, {})]);
    const json = { lyrics: draft.state.lyrics, line: number, sung: line.reading, ...choice };
    const freed = line.words.filter((word) => word.locked && touched.some((place) => overlap(word, place)));
    return propose((waiting) => call("mark", { json, ...waiting }), ({ lyrics }) => {
      if (freed.length) notice = say.lyrics.unlocked(freed.map(({ word }) => word));
      return { lyrics, locks: without(draft.state.locks, line, touched) };
    });
  },

  ban({ word }) {
    const { locks, bans } = draft.state;
    decide({ locks: locks.filter((lock) => lock.word !== word), bans: [...new Set([...bans, word])] });
  },
};

function parodyOf({ lyrics, locks, bans }, waiting) {
  const fields = { exclude_same: avoidsOwnWords(), ...asFields(settings()) };
  const json = { ...fields, lyrics, lock: asSent(locks), ban: bans, alternatives: ALTERNATIVES, versions: VERSIONS };
  return withList(listName(), waiting, (list) => call("parody", { json: { ...json, list }, ...waiting }));
}

// Asks the server, and hands its outcome to `use` unless the writer has moved on.
function ask(request, use) {
  const job = status.follow(request).then((outcome) => {
    if (working === job) working = null;
    return outcome && use(outcome);
  });
  return (working = job);
}

// A change that needs the server's answer first. If the server refuses, nothing changes.
function propose(request, changesOf) {
  return ask(request, ({ answer, problem }) => (problem ? refuse(problem) : decide(changesOf(answer))));
}

// On a phone the status line is far from an open chooser, so that tells it too.
function tellInChooser(text) {
  document.querySelector(".chooser .bad")?.replaceChildren(text);
}

function refuse(problem) {
  const isOld = !isCurrent && song.lines.length > 0;
  status.refuse(problem, isOld ? ` ${say.lyrics.stale}` : "");
  tellInChooser(status.line.textContent);
  if (!isCurrent) status.line.append(button(say.retry, draw));
  byId("song").classList.toggle("stale", isOld);
  revealChosen();
}

function write() {
  isCurrent = false;
  const { state } = draft;
  if (!state.lyrics.trim()) {
    status.cancel();
    song = NO_SONG;
    drawResult();
    return status.show(say.lyrics.empty, button(say.tryExample, tryExample));
  }
  return ask((waiting) => parodyOf(state, waiting), ({ answer, problem }) => {
    const told = notice;
    notice = "";
    if (problem) {
      drawResult();
      refuse(problem);
      return status.line.append(told && ` ${told}`);
    }
    song = { ...answer, lyrics: state.lyrics };
    isCurrent = true;
    draft.amend({ locks: asAnswered(state.locks, answer) });
    byId("song").classList.remove("stale");
    drawResult();
    const words = song.lines.flatMap((line) => line.words);
    status.show(told && element("b", "", `${told} `), say.lyrics.written(words.length, words.filter((word) => word.locked).length));
    tellInChooser(told);
  });
}

// Copy and Save wait for the song as it now is. An older one is given only on request.
async function handOver(give, labelForOld) {
  while (working) await working;
  if (!isCurrent) write();
  while (working) await working;
  const giveSong = () => give(asText(song, byId("with-original").checked));
  if (isCurrent) return giveSong();
  if (song.lines.length) status.line.append(button(labelForOld, giveSong));
  status.line.scrollIntoView({ block: "center" });
}

function drawResult() {
  const { bans } = draft.state;
  const banOf = (word) =>
    button(`${word} ✕`, () => change({ bans: bans.filter((ban) => ban !== word) }), { "aria-label": say.lyrics.allow(word) });
  redrawList(byId("banned"), bans.length ? [element("span", "soft", say.lyrics.banned), ...bans.map(banOf)] : [], byId("lyrics-undo"));
  keepingFocus(() => drawSong(song, chosen, actions), () => document.querySelector(".part[aria-expanded=true]") ?? byId("lyrics-undo"));
  byId("with-original").parentElement.hidden = isTimed(song);
  enableHandOver();
}

function enableHandOver() {
  byId("lyrics-copy").disabled = byId("lyrics-save").disabled = !draft.state.lyrics.trim();
}

function draw() {
  if (source.value !== draft.state.lyrics) source.value = draft.state.lyrics;
  const controls = new Controls("lyrics", settings(), (next) => change({ settings: String(next) }));
  keepingFocus(() => {
    byId("lyrics-controls").replaceChildren(
      controls.list(say.list, listName()),
      controls.menu("word_cost", say.lyrics.wordLength, say.lyrics.wordLengths),
      ...controls.filters(listName()),
      controls.checkbox("keep_length", say.lyrics.keepLength),
      controls.checkbox("exclude_same", say.lyrics.excludeSame, avoidsOwnWords()),
    );
    byId("lyrics-more-controls").replaceChildren(
      controls.profile(),
      controls.familiarity(),
      controls.checkbox("reuse", say.lyrics.reuse),
      controls.checkbox("cross_breaks", say.lyrics.crossBreaks),
    );
  });
  enableHandOver();
  write();
}

function tryExample() {
  change(withLyrics(EXAMPLE));
  byId("lyrics-undo").focus();
}

function openFile(file) {
  return ask((waiting) => decodeFile(file, waiting), ({ answer, problem }) => {
    if (problem) return refuse(problem);
    draft.setAside();
    lyrics.take(answer.text);
    draw();
  });
}

// Timed lyrics that are pasted into a plain song would spoil both, so they come in as a file does.
function pasteTimed(event) {
  const pasted = event.clipboardData.getData("text");
  const rest = source.value.slice(0, source.selectionStart) + source.value.slice(source.selectionEnd);
  if (!pasted.includes("\n") || !looksTimed(pasted) || !rest.trim() || looksTimed(rest)) return;
  event.preventDefault();
  lyrics.take(pasted);
  draw();
}

export const lyrics = {
  start() {
    const writeSoon = afterPause(PAUSE_MS, () => isCurrent || working || byId("lyrics").hidden || write());
    source.addEventListener("input", (event) => {
      // An answer that is on its way is for the text before this edit.
      status.cancel();
      [isCurrent, working, chosen] = [false, null, null];
      draft.type(withLyrics(source.value), event.isComposing);
      enableHandOver();
      writeSoon();
    });
    source.addEventListener("paste", pasteTimed);
    onFileDropped(source, openFile);
    onFileChosen(byId("lyrics-open"), byId("lyrics-file"), openFile);
    byId("with-original").checked = recall("withOriginal");
    byId("with-original").addEventListener("change", (event) => remember("withOriginal", event.target.checked));
    byId("lyrics-copy").addEventListener("click", (event) => handOver((text) => copy(text, event.target), say.lyrics.copyOld));
    byId("lyrics-save").addEventListener("click", () => handOver((text) => save(text, nameOf(song)), say.lyrics.saveOld));
  },

  // Lines from a file or another mode go below the song that is there, so that none of it is lost.
  // Timed lyrics cannot share a file with another song, so then the old one is left to Undo.
  take(text) {
    const old = draft.state.lyrics.trimEnd();
    const replaces = looksTimed(old) || looksTimed(text);
    if (old && replaces) notice = say.lyrics.replaced;
    chosen = null;
    draft.change(withLyrics((old && !replaces ? `${old}\n\n${text}` : text).replace(/\r\n?/g, "\n")));
  },

  draw,
  leave: () => status.cancel(),
  useList: (name) => change({ settings: String(withSetting(settings(), "list", [name])) }),

  onKey(event) {
    draft.onKey(event);
    if (event.key === "Escape" && chosen && !event.isComposing) {
      document.querySelector(".part[aria-expanded=true]")?.focus();
      actions.choose(null, null);
    }
  },
};
