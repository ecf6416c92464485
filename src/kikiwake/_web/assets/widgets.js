// Small parts that every mode uses. `element` and `alignment` come from elements.js.
export const byId = (id) => document.getElementById(id);
export const percent = (share) => `${Math.round(100 * share)}%`;

export function button(label, onClick, attributes = {}) {
  const node = element("button", "", ...[label].flat());
  for (const [name, value] of Object.entries({ type: "button", ...attributes })) node.setAttribute(name, value);
  node.addEventListener("click", onClick);
  return node;
}

// The morae of a word that lie outside a partial match are shown plain, as they cost nothing.
export function alignmentOf(steps) {
  const isFree = (step) => step.query === null && !step.cost;
  return alignment(steps.map((step) => (isFree(step) ? { ...step, query: "\u00a0", grade: "free" } : step)));
}

// Drawing replaces nodes, so the focus goes to the new node that has the old one's id.
// If there is none, it goes to the node that `fallback` gives.
export function keepingFocus(draw, fallback) {
  const focused = document.activeElement;
  draw();
  if (!focused.isConnected) (byId(focused.id) ?? fallback?.())?.focus({ preventScroll: true });
}

// If the button that has the focus is gone, the one in its place gets it, or else `otherwise`.
export function redrawList(list, nodes, otherwise) {
  const buttons = () => [...list.querySelectorAll("button")];
  const at = buttons().indexOf(document.activeElement);
  keepingFocus(() => list.replaceChildren(...nodes), () => buttons()[at] ?? buttons().at(-1) ?? otherwise);
}

export const isAllSelected = (box) => box.selectionStart === 0 && box.selectionEnd === box.value.length;

// Calls `act` just before all the text of a box is typed or pasted over.
export function onTypedOver(box, act) {
  for (const type of ["beforeinput", "compositionstart"]) {
    box.addEventListener(type, (event) => !event.isComposing && box.value && isAllSelected(box) && act());
  }
}

export function afterPause(milliseconds, act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds);
  };
}

export function isTyping(event) {
  return event.isComposing || event.target.matches("input:not([type=checkbox]), textarea, select");
}

export function onFileChosen(opener, input, take) {
  opener.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    if (input.files.length) take(input.files[0]);
    input.value = ""; // Otherwise the same file could not be chosen again.
  });
}

export function onFileDropped(zone, take) {
  zone.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  zone.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    take(...event.dataTransfer.files);
  });
}
