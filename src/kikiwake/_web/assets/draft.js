// The work of one mode: a state that is replaced whole, can be undone, and outlives a reload.
import { forgetDraft, recallDrafts, rememberDraft, thisTab } from "./database.js";
import { language, say } from "./language.js";
import { warnUnless } from "./not-kept.js";
import { recall, remember } from "./storage.js";
import { afterPause, button, byId, isTyping, redrawList } from "./widgets.js";

const MOST_STEPS = 200;
const BURST_MS = 2000;
const PAUSE_MS = 300;
const CHARACTERS_SHOWN = 60;

export class Draft {
  #past;
  #future = [];
  #effects = new WeakMap();
  #lastTyped = -Infinity;
  #isMidWord = false; // Whether an IME has yet to finish the text that was last typed.
  #channel;
  #drawOthersSoon = afterPause(PAUSE_MS, () => this.#drawOthers());

  // The state holds its text under the mode's name. `stepsStored` is how many steps can still be undone after a reload.
  constructor(mode, blank, stepsStored, onRestored) {
    const stored = recall(mode);
    Object.assign(this, { mode, stepsStored, onRestored, state: { ...blank, ...stored?.state } });
    this.#past = stored?.past ?? [];
    byId(`${mode}-undo`).addEventListener("click", () => this.#move(this.#past, this.#future));
    byId(`${mode}-redo`).addEventListener("click", () => this.#move(this.#future, this.#past));
    byId(`${mode}-source`).addEventListener("compositionend", () => (this.#isMidWord = false));
    this.#channel = new BroadcastChannel(`kikiwake.${mode}`);
    this.#channel.onmessage = this.#drawOthersSoon;
    this.#drawButtons();
    this.#drawOthers();
  }

  // A step that also changed something outside the state has an `effect`, with an `undo` and a `redo`.
  change(changes, effect) {
    this.#past = [...this.#past, this.state].slice(-MOST_STEPS);
    this.#future = [];
    this.#set({ ...this.state, ...changes });
    this.#effects.set(this.state, effect);
    this.#share();
  }

  // A burst of typing is one step.
  type(changes, isComposing) {
    if (this.#isMidWord || performance.now() - this.#lastTyped < BURST_MS) {
      this.#set({ ...this.state, ...changes });
      this.#share();
    } else {
      this.change(changes);
    }
    [this.#lastTyped, this.#isMidWord] = [performance.now(), isComposing];
  }

  // This is no step of its own, and does not end a burst of typing.
  amend(changes) {
    const lastTyped = this.#lastTyped;
    this.#set({ ...this.state, ...changes });
    this.#lastTyped = lastTyped;
  }

  onKey(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || isTyping(event) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    byId(`${this.mode}-${key === "y" || event.shiftKey ? "redo" : "undo"}`).click();
  }

  #move(from, to) {
    const left = this.state;
    to.push(left);
    this.#set(from.pop());
    if (from === this.#past) this.#effects.get(left)?.undo();
    else this.#effects.get(this.state)?.redo();
    this.#share();
    this.onRestored(left);
  }

  // A new tab starts from the latest draft alone, so each tab also stores its own where all can find it.
  async #share() {
    await (this.state[this.mode].trim() ? rememberDraft(this.mode, this.state) : forgetDraft(this.mode));
    this.#channel.postMessage(null);
    this.#drawOthersSoon();
  }

  async #drawOthers() {
    const drafts = await recallDrafts(this.mode);
    const seen = new Set([JSON.stringify(this.state)]);
    const isNew = ({ state, tab }) => {
      const json = JSON.stringify(state);
      return tab !== thisTab && !seen.has(json) && seen.add(json);
    };
    const offers = drafts.filter(isNew).map(({ state, storedAt }) => {
      const time = new Date(storedAt).toLocaleString(language, { dateStyle: "short", timeStyle: "short" });
      return button(`${time} ${state.file?.name ?? state[this.mode].slice(0, CHARACTERS_SHOWN)}`, () => this.#takeOver(state));
    });
    const box = byId(`${this.mode}-drafts`);
    redrawList(box.lastElementChild, offers, byId(`${this.mode}-source`));
    box.hidden = !offers.length;
  }

  // A draft that makes way for another is offered beside those of other tabs.
  setAside() {
    if (this.state[this.mode].trim()) rememberDraft(this.mode, this.state, `${thisTab} ${Date.now()}`);
  }

  #takeOver(state) {
    const left = this.state;
    this.setAside();
    this.change(state);
    this.onRestored(left);
  }

  #set(state) {
    this.state = state;
    this.#lastTyped = -Infinity;
    this.#drawButtons();
    const past = this.stepsStored ? this.#past.slice(-this.stepsStored) : [];
    warnUnless(remember(this.mode, { state, past }) || remember(this.mode, { state }));
  }

  #drawButtons() {
    const [undo, redo] = [byId(`${this.mode}-undo`), byId(`${this.mode}-redo`)];
    const focused = document.activeElement;
    undo.disabled = !this.#past.length;
    redo.disabled = !this.#future.length;
    if (focused === undo && undo.disabled) redo.focus();
    if (focused === redo && redo.disabled) undo.focus();
  }
}
