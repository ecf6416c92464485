// The warning that the browser has refused to store something. It stays for as long as the page is open.
import { say } from "./language.js";
import { byId } from "./widgets.js";

let hasRefused = false;

export const storageWarning = () => (hasRefused ? [say.notKept] : []);

export function warnUnless(isKept) {
  if (isKept) return;
  hasRefused = true;
  byId("alert").replaceChildren(say.notKept);
}
