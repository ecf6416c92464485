// The dialog in which a reader types a correction, or decides every place that has the same change.
import { say } from "./language.js";
import { button, byId } from "./widgets.js";

const dialog = byId("correction");
const field = byId("correction-word");

// `alike` are the matches with the same change as `match`, which is one of them.
export function openCorrection(match, alike, decide) {
  const closeWith = (...decision) => {
    dialog.close();
    decide(...decision);
  };
  const accept = (places) => {
    field.value = field.value.trim();
    if (field.reportValidity()) closeWith(places, "accepted", field.value === match.word ? {} : { word: field.value, isTyped: true });
  };
  const forAll = [
    button(say.text.rejectAll(alike.length), () => closeWith(alike, "rejected")),
    button(say.text.acceptAll(alike.length), () => accept(alike)),
  ];
  byId("correction-title").replaceChildren(match.before ?? "", element("mark", "", match.text), match.after ?? "");
  byId("correction-buttons").replaceChildren(
    button(say.close, () => dialog.close()),
    ...(alike.length > 1 ? forAll : []),
    button(say.text.acceptHere, null, { type: "submit", class: "primary" }),
  );
  byId("correction-form").onsubmit = (event) => {
    event.preventDefault();
    accept([match]);
  };
  field.value = match.word;
  dialog.showModal();
  field.select();
}
