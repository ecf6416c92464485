// What the browser keeps across a reload. A browser may refuse, so every save says if it worked.
const PREFIX = "kikiwake.";

// A tab has its own copy, so that two songs can be open at once. A new tab starts from the latest.
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    const json = JSON.stringify(value);
    for (const storage of [sessionStorage, localStorage]) storage.setItem(PREFIX + name, json);
    return true;
  } catch {
    return false;
  }
}

// Each decision is an item of its own, so that two tabs that write at once keep each other's.
const DECISION = `${PREFIX}decision.`;

export function recallDecisions() {
  try {
    const items = Object.entries(localStorage).filter(([name]) => name.startsWith(DECISION));
    return items.map(([name, json]) => [name.slice(DECISION.length), JSON.parse(json)]);
  } catch {
    return [];
  }
}

export function rememberDecision(key, decision) {
  try {
    if (decision) localStorage.setItem(DECISION + key, JSON.stringify(decision));
    else localStorage.removeItem(DECISION + key);
    return true;
  } catch {
    return false;
  }
}

export function onDecisionOfOtherTab(take) {
  addEventListener("storage", ({ key, newValue }) => key?.startsWith(DECISION) && take(key.slice(DECISION.length), JSON.parse(newValue)));
}
