// The address holds the mode and the search, so that it can be shared and Back goes one search back.
let isSettled = true; // Whether the entry on show is a finished search, which typing must not overwrite.
let typed = ""; // Until then, its query as it was before any deleting began.

export const currentAddress = () => new URLSearchParams(location.search);
const asUrl = (settings) => (String(settings) ? `?${settings}` : location.pathname);

export function goTo(settings) {
  settle();
  if (String(settings) !== String(currentAddress())) history.pushState(null, "", asUrl(settings));
}

export function amend(settings) {
  history.replaceState(null, "", asUrl(settings));
}

// The keystrokes of one query share an entry of the history, however long the pauses between them.
export function typeInto(settings) {
  const [before, now] = [currentAddress().get("q") ?? "", settings.get("q") ?? ""];
  if (before === now) return;
  if (isSettled && before) history.pushState(null, "", asUrl(settings));
  else amend(settings);
  isSettled = false;
  const isDeletion = now.length < before.length && (before.startsWith(now) || before.endsWith(now));
  if (!isDeletion) typed = now;
}

// The reader has used the query: by Enter, or by going on to the hits or the menus.
export function settle() {
  [isSettled, typed] = [true, ""];
}

// The reader has emptied the box or types over it. The entry keeps the query, not its last remains.
export function startOver() {
  if (!typed) return;
  const settings = currentAddress();
  settings.set("q", typed);
  amend(settings);
  settle();
}
