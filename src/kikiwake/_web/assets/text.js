// The Text mode: the places in a transcript that sound like a glossary's terms, to accept or reject.
import { listNames, offer, ownLists, withList } from "./catalog.js";
import { asBase64, call, decodeFile } from "./client.js";
import { asFields, Controls, withSetting } from "./controls.js";
import { openCorrection } from "./correction.js";
import { carryOver, followOtherTabs, record, withDecisions } from "./decisions.js";
import { Draft } from "./draft.js";
import { bytesOf, upgrade, withLineFeeds } from "./earlier-transcript.js";
import { say } from "./language.js";
import { copy, save } from "./output.js";
import { addList } from "./own-lists.js";
import { forServer, fromServer, shifted } from "./places.js";
import { Status } from "./status.js";
import { drawTranscript, focusedNumber, focusMatch } from "./transcript.js";
import { afterPause, button, byId, isAllSelected, isTyping, keepingFocus, onFileChosen } from "./widgets.js";

const PAUSE_MS = 400;
const GLOSSARY_FILE = /\.(csv|xlsx)$/i;

const source = byId("text-source");
const status = new Status(byId("text-status"), byId("transcript"));
// `text` has only line feeds, as the box has. `file` keeps the bytes, into which the server writes the changes.
// Emptying the box or pasting over it sets the file aside, until the text that was `cleared` comes back.
// A transcript is too large to store again for each step.
const draft = new Draft("text", { text: "", file: null, cleared: null, settings: "" }, 0, (left) => {
  carryOver(left.text, draft.state.text);
  draw();
});
let found = { question: null, text: "", matches: [] };
let matches = [];
let lastVisited = -1;
let isPastedOver = false;

const settings = () => new URLSearchParams(draft.state.settings);
// A whole dictionary is no glossary: nearly every word sounds like another in it.
const glossaries = () => listNames().filter((name) => !offer.builtin.includes(name));
const listName = () => settings().get("list") ?? glossaries()[0];
const openedFile = () => (draft.state.cleared ? null : draft.state.file);
const having = (verdict) => matches.filter((match) => match.verdict === verdict);
const changeOf = (match) => `${match.text.replace(/[\r\n]/g, "")}\n${match.word}`;
const alike = (match) => matches.filter((other) => changeOf(other) === changeOf(match));

function change(changes, effect) {
  draft.change(changes, effect);
  draw();
}

function decide(places, verdict, correction) {
  change({}, record(draft.state.text, places.map((match) => ({ ...match, ...correction, verdict }))));
}

// A second press of the same button opens the match again.
function press(at, action) {
  const match = matches[at];
  lastVisited = at;
  if (action === "more") openCorrection(match, alike(match), decide);
  else decide([match], match.verdict === action ? "open" : action);
}

function goToNext() {
  const open = having("open");
  lastVisited = matches.indexOf(open.find((match) => match.start > (matches[lastVisited]?.start ?? -1)) ?? open[0]);
  focusMatch(lastVisited);
}

// Until the server has seen the text as it is now, the safe changes are not known.
function allowOutput(isAllowed) {
  byId("text-copy").disabled = byId("text-save").disabled = !isAllowed;
}

function drawMatches() {
  const { text } = draft.state;
  matches = withDecisions(text, shifted(found.matches, found.text, text));
  drawTranscript(text, matches, press);
  byId("transcript").inert = false;
  byId("text-next").disabled = byId("text-accept-rest").disabled = !having("open").length;
}

async function find() {
  const { text } = draft.state;
  // A new list may have the name of one that was removed, but not its id.
  const question = JSON.stringify([text, listName(), ownLists.get(listName())?.read.id, draft.state.settings]);
  status.cancel();
  drawMatches();
  allowOutput(text && (!listName() || question === found.question));
  if (!listName()) return status.show(say.text.noGlossary, button(say.text.addGlossary, () => addList()));
  if (!text.trim()) return status.show(say.text.empty);
  if (question !== found.question) {
    const outcome = await status.follow((waiting) =>
      withList(listName(), waiting, (list) => call("find", { json: { ...asFields(settings()), text, list }, ...waiting })),
    );
    if (!outcome) return;
    const { answer, problem } = outcome;
    found = { question: answer && question, text, matches: fromServer(text, answer?.matches ?? []) };
    drawMatches();
    allowOutput(true);
    if (problem) return status.refuse(problem, button(say.retry, draw));
  }
  status.show(say.text.found(matches.length, having("accepted").length, having("open").length));
}

function draw() {
  const file = openedFile();
  if (source.value !== draft.state.text) source.value = draft.state.text;
  byId("text-name").textContent = file?.name ? `${file.name} (${file.encoding})` : "";
  const controls = new Controls("text", settings(), (next) => change({ settings: String(next) }));
  const menus = () => [
    controls.list(say.text.glossary, listName(), glossaries()),
    controls.menu("min_confidence", say.text.strictness, say.text.strictnesses),
    ...controls.filters(listName()),
  ];
  keepingFocus(() => byId("text-controls").replaceChildren(...(listName() ? menus() : [])));
  find();
}

function takeTyping(event) {
  const [before, text] = [draft.state, source.value];
  const cleared = (!text || isPastedOver) && openedFile() ? before.text : before.cleared;
  if (isPastedOver) draft.setAside();
  isPastedOver = false;
  carryOver(before.text, text);
  draft.type({ text, cleared: text === cleared ? null : cleared }, event.isComposing);
  // The matches on show have moved, so none can be decided until they are drawn again.
  status.cancel();
  byId("transcript").inert = byId("text-accept-rest").disabled = true;
  allowOutput(false);
}

async function openFile(chosen) {
  if (GLOSSARY_FILE.test(chosen.name)) return addList(chosen);
  const outcome = await status.follow(async (waiting) => ({ ...(await decodeFile(chosen, waiting)), bytes: await asBase64(chosen) }));
  if (!outcome) return;
  if (outcome.problem) return status.refuse(outcome.problem);
  const { text, encoding, bytes } = outcome.answer;
  found = { question: null, text: "", matches: [] };
  lastVisited = -1;
  draft.setAside();
  change({ text: withLineFeeds(text), file: { name: chosen.name, encoding, bytes }, cleared: null });
}

// Hands the mended transcript to `take`, as a Blob. With a `file`, it has that file's form.
async function mend(take, file, asUtf8) {
  const { text } = draft.state;
  const changes = forServer(text, having("accepted"));
  try {
    const json = { text, changes, file: await bytesOf(file, text, asUtf8), as_utf8: asUtf8 };
    await take(await call("mend", { json, asBlob: true, onBusy: () => status.show(say.busy) }));
  } catch (problem) {
    status.refuse(problem, problem.code === "unencodable" ? button(say.text.saveAsUtf8, () => saveMended(true)) : "");
    status.line.scrollIntoView({ block: "center" });
  }
}

function saveMended(asUtf8) {
  const file = openedFile();
  const name = (file?.name || "transcript.txt").replace(/(\.[^.]*)?$/, ".mended$1");
  mend((mended) => save(mended, name), file, asUtf8);
}

export const text = {
  start() {
    upgrade(draft);
    source.value = draft.state.text; // The first drawing waits for the server, and typing may not.
    source.addEventListener("input", takeTyping);
    source.addEventListener("input", afterPause(PAUSE_MS, () => byId("text").hidden || draw()));
    source.addEventListener("paste", () => (isPastedOver = isAllSelected(source)));
    followOtherTabs(afterPause(0, () => byId("text").hidden || draw()));
    onFileChosen(byId("text-open"), byId("text-file"), openFile);
    byId("text-next").addEventListener("click", goToNext);
    byId("text-accept-rest").addEventListener("click", () => decide(having("open"), "accepted"));
    byId("text-copy").addEventListener("click", ({ target }) => mend(async (mended) => copy(await mended.text(), target)));
    byId("text-save").addEventListener("click", () => saveMended(false));
  },

  draw,
  openFile,
  leave: () => status.cancel(),

  useList(name) {
    change({ settings: String(withSetting(settings(), "list", [name])) });
  },

  onKey(event) {
    draft.onKey(event);
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const [at, key] = [focusedNumber(), event.key.toLowerCase()];
    const verdict = { a: "accepted", r: "rejected" }[key];
    if (at >= 0) lastVisited = at;
    if (verdict && at >= 0) {
      decide(event.shiftKey ? alike(matches[at]) : [matches[at]], verdict);
      goToNext();
    } else if (key === "e" && at >= 0) {
      event.preventDefault(); // Otherwise the letter would be typed into the dialog.
      press(at, "more");
    } else if (key === "n") {
      goToNext();
    }
  },
};
