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

export function remember(name, value, storages = ["sessionStorage", "localStorage"]) {
  try {
    const json = JSON.stringify(value);
    for (const storage of storages) window[storage].setItem(PREFIX + name, json);
    return true;
  } catch {
    return false;
  }
}

// These have no copy for each tab, so that all tabs see the same.
export function recallShared(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export const rememberShared = (name, value) => remember(name, value, ["localStorage"]);

// Word lists are too large for localStorage.
function withLists(mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("kikiwake");
    opening.onupgradeneeded = () => opening.result.createObjectStore("lists", { keyPath: "name" });
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("lists", mode);
      const request = act(transaction.objectStore("lists"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export const recallLists = () => withLists("readonly", (lists) => lists.getAll()).catch(() => []);
export const rememberList = (list) => withLists("readwrite", (lists) => lists.put(list)).then(() => true, () => false);
export const forgetList = (name) => withLists("readwrite", (lists) => lists.delete(name)).then(() => true, () => false);
