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
export function keepingFocus(draw) {
  const { id } = document.activeElement;
  draw();
  if (id && document.activeElement.id !== id) byId(id)?.focus({ preventScroll: true });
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
