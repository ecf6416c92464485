// The work of one mode: a state that is replaced whole, can be undone, and outlives a reload.
import { say } from "./language.js";
import { recall, remember } from "./storage.js";
import { byId, isTyping } from "./widgets.js";

const MOST_STEPS = 200;
const BURST_MS = 2000;

export class Draft {
  #past;
  #future = [];
  #effects = new WeakMap();
  #lastTyped = -Infinity;

  // `stepsStored` is how many steps can still be undone after a reload.
  constructor(mode, blank, stepsStored, onRestored) {
    const stored = recall(mode);
    Object.assign(this, { mode, stepsStored, onRestored, state: { ...blank, ...stored?.state } });
    this.#past = stored?.past ?? [];
    byId(`${mode}-undo`).addEventListener("click", () => this.#move(this.#past, this.#future));
    byId(`${mode}-redo`).addEventListener("click", () => this.#move(this.#future, this.#past));
    this.#drawButtons();
  }

  // A step that also changed something outside the state has an `effect`, with an `undo` and a `redo`.
  change(changes, effect) {
    this.#past = [...this.#past, this.state].slice(-MOST_STEPS);
    this.#future = [];
    this.#set({ ...this.state, ...changes });
    this.#effects.set(this.state, effect);
  }

  // A burst of typing is one step.
  type(changes) {
    if (performance.now() - this.#lastTyped < BURST_MS) this.#set({ ...this.state, ...changes });
    else this.change(changes);
    this.#lastTyped = performance.now();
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
    this.onRestored(left);
  }

  #set(state) {
    this.state = state;
    this.#lastTyped = -Infinity;
    this.#drawButtons();
    const past = this.stepsStored ? this.#past.slice(-this.stepsStored) : [];
    const isKept = remember(this.mode, { state, past }) || remember(this.mode, { state });
    if (!isKept) byId("alert").replaceChildren(say.notKept);
  }

  #drawButtons() {
    byId(`${this.mode}-undo`).disabled = !this.#past.length;
    byId(`${this.mode}-redo`).disabled = !this.#future.length;
  }
}
