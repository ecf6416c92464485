// The dialog in which a reader adds a word list, and sees what was read from it.
import { add, discard, followOtherTabs, freeName, ownLists, ownName, remove, upload } from "./catalog.js";
import { requireSmall } from "./client.js";
import { describe, say } from "./language.js";
import { warnUnless } from "./not-kept.js";
import { Status } from "./status.js";
import { afterPause, button, byId, onFileChosen, onFileDropped, onTypedOver, redrawList } from "./widgets.js";

const PAUSE_MS = 600;
const PLACES_SHOWN = 5;
const dialog = byId("lists");
const status = new Status(byId("list-status"), byId("list-summary"));
let source; // The file, or the pasted text as one.
let candidate; // What the server read from it.
let onChanged;
const removed = new Set(); // The lists that Undo can bring back, until the page is closed.

function afterChange() {
  drawOwnLists();
  onChanged();
}

function rowOf(list) {
  const isRemoved = removed.has(list);
  const toggle = async () => {
    action.onclick = null; // A second click must not add the list twice.
    if (isRemoved) {
      const { isKept } = await add(list);
      removed.delete(list);
      afterChange();
      warnUnless(isKept);
    } else {
      await remove(list);
      removed.add(list);
      afterChange();
    }
  };
  const action = button(isRemoved ? say.undo : say.lists.remove, null);
  action.onclick = toggle;
  const label = isRemoved ? say.lists.removed(list.name) : say.lists.entry(list.name, list.read.entries);
  return element("li", "row", element("span", isRemoved ? "soft" : "", label), action);
}

// A removed list keeps its place, so that the next one's Remove does not come under the pointer.
function drawOwnLists() {
  const lists = [...ownLists.values(), ...removed].sort((a, b) => a.name.localeCompare(b.name));
  redrawList(byId("own-lists"), lists.map(rowOf), byId("list-source"));
}

// What was skipped or looks wrong in a file, apart from the warnings with the codes in `leftOut`.
export function notesOn(summary, leftOut = []) {
  const skipped = Object.entries(summary.skipped).map(([reason, places]) => {
    const numbers = places.slice(0, PLACES_SHOWN).map((place) => place.split(" ")[1]);
    return say.lists.skipped(reason, places.length, numbers.join(", ") + (places.length > PLACES_SHOWN ? "…" : ""));
  });
  const warnings = summary.warning_codes
    .map((warning, at) => ({ ...warning, error: summary.warnings[at] }))
    .filter(({ code }) => code !== "skipped_rows" && !leftOut.includes(code)) // Skipped rows are told above.
    .map(describe);
  return [...skipped, ...warnings];
}

export function howToRead(form) {
  const options = Object.fromEntries(new FormData(form));
  // An IME types digits and letters in full width.
  for (const name of ["header_line", "encoding"]) options[name] = options[name].normalize("NFKC").trim();
  return options;
}

function summaryOf({ summary, sample }) {
  const columns = Object.keys(sample[0].fields);
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const entries = sample.map(({ word, reading, fields }) => row("td", [word, reading, ...columns.map((name) => fields[name])]));
  const table = element("table", "", row("th", [say.lists.word, say.lists.reading, ...columns]), ...entries);
  return [
    element("p", "", say.lists.form(summary)),
    ...notesOn(summary).map((message) => element("p", "bad", message)),
    element("div", "scroll", table),
  ];
}

function setCandidate(list) {
  if (candidate) discard(candidate);
  candidate = list;
  byId("list-summary").replaceChildren(...(list ? summaryOf(list.read) : []));
  byId("list-use").disabled = !list;
}

async function readSource() {
  if (!dialog.open) return;
  setCandidate(null);
  if (!source) {
    status.cancel();
    return status.show();
  }
  const options = howToRead(byId("list-form"));
  if (source.isPasted) options.encoding = "utf-8";
  const outcome = await status.follow(async (waiting) => {
    requireSmall(source.file);
    return upload({ name: source.file.name, bytes: await source.file.arrayBuffer(), options }, waiting);
  });
  if (!outcome) return;
  if (outcome.problem) {
    byId("list-options").open = true;
    return status.refuse(outcome.problem);
  }
  setCandidate(outcome.answer);
  const name = nameOf(candidate);
  status.show(say.lists.found(candidate.name, candidate.read.entries), freeName(name) === name ? "" : ` ${say.lists.renamed(freeName(name))}`);
}

const nameOf = ({ name, options }) => (options.sheet ? `${name} (${options.sheet})` : name);

// The settings under How to read it belong to the source that they were given for.
function dropSource() {
  if (!source) return;
  source = null;
  for (const field of byId("list-options").querySelectorAll("input")) field.value = "";
}

function takePasted() {
  const pasted = byId("list-source").value;
  if (!pasted.trim()) return source?.isPasted && dropSource();
  if (!source?.isPasted) dropSource();
  let number = 1;
  while (ownLists.has(ownName(say.lists.pastedName(number)))) number += 1;
  source = { file: new File([pasted], say.lists.pastedName(number)), isPasted: true };
}

export function addList(file) {
  drawOwnLists();
  if (!dialog.open) dialog.showModal();
  if (file) {
    byId("list-source").value = "";
    dropSource();
    source = { file };
  }
  readSource();
}

export function startListDialog(use, draw) {
  onChanged = draw;
  followOtherTabs(afterChange);
  const readSoon = afterPause(PAUSE_MS, readSource);
  byId("open-lists").addEventListener("click", () => addList());
  onFileChosen(byId("list-open"), byId("list-file"), addList);
  onFileDropped(dialog, addList);
  byId("list-source").addEventListener("input", takePasted);
  onTypedOver(byId("list-source"), () => source?.isPasted && dropSource());
  for (const field of [byId("list-source"), byId("list-options")]) {
    field.addEventListener("input", () => {
      status.cancel();
      byId("list-use").disabled = true;
      readSoon();
    });
  }
  byId("list-form").addEventListener("submit", (event) => event.preventDefault());
  byId("list-close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => {
    status.cancel();
    setCandidate(null);
  });
  byId("list-use").addEventListener("click", async () => {
    const list = { ...candidate, name: nameOf(candidate) };
    candidate = source = null;
    byId("list-use").disabled = true;
    const { name, isKept } = await add(list);
    byId("list-form").reset();
    dialog.close();
    use(name);
    warnUnless(isKept);
  });
}
