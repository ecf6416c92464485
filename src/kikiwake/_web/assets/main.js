// Starts the page, and shows the mode that the address names.
import { currentAddress, goTo, settle } from "./address.js";
import { loadOwnLists, offer } from "./catalog.js";
import { call } from "./client.js";
import { describe, say, switchLanguage, translatePage } from "./language.js";
import { link } from "./link.js";
import { lyrics } from "./lyrics.js";
import { storageWarning } from "./not-kept.js";
import { addList, startListDialog } from "./own-lists.js";
import { words } from "./search.js";
import { text } from "./text.js";
import { button, byId, onFileDropped } from "./widgets.js";

const MODES = { words, lyrics, text, link };
let mode;
let offerProblem;

function modeOfAddress() {
  const name = currentAddress().get("mode");
  return Object.hasOwn(MODES, name) ? name : "words";
}

function open() {
  if (mode !== MODES[modeOfAddress()]) mode?.leave?.();
  mode = MODES[modeOfAddress()];
  for (const [name, one] of Object.entries(MODES)) {
    byId(name).hidden = one !== mode;
    byId(`to-${name}`).setAttribute("aria-current", one === mode ? "page" : "false");
  }
  mode.open?.();
}

function draw() {
  translatePage();
  if (mode !== words) document.title = `${say.modes[modeOfAddress()]} · kikiwake`;
  const warning = offerProblem ? [`${say.noOffer} ${describe(offerProblem)}`, button(say.retry, loadOffer)] : storageWarning();
  byId("alert").replaceChildren(...warning);
  mode.draw();
}

function visit(settings) {
  // The Words tab leads back to the search that was left.
  if (mode === words) byId("to-words").search = location.search;
  goTo(settings);
  open();
  draw();
}

function followLink(event) {
  const anchor = event.target.closest("nav a, #examples a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (anchor.getAttribute("aria-current") !== "page") visit(new URLSearchParams(anchor.search));
}

async function loadOffer() {
  try {
    Object.assign(offer, await call("options", { onBusy: () => byId("alert").replaceChildren(say.busy) }));
    offerProblem = null;
  } catch (problem) {
    offerProblem = problem;
  }
  draw();
}

words.start((line) => {
  lyrics.take(line);
  visit(new URLSearchParams({ mode: "lyrics" }));
});
lyrics.start();
text.start();
link.start();
startListDialog((name) => mode.useList(name), draw);
onFileDropped(document.documentElement, (...files) => (mode.openFile ?? addList)(...files));
document.addEventListener("click", followLink);
document.addEventListener("keydown", (event) => document.querySelector("dialog[open]") || mode.onKey(event));
byId("language").addEventListener("click", () => {
  switchLanguage();
  draw();
});
addEventListener("popstate", () => {
  settle();
  open();
  draw();
});
translatePage();
open();
await loadOwnLists();
loadOffer();
