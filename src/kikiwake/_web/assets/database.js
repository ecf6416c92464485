// What is too large for localStorage: word lists, each tab's drafts, and the Link mode's decisions.
// Tabs share the database, so each thing is a record of its own, and none is written from a stale copy.
const VERSION = 2;
const KEYS = { lists: "name", drafts: ["mode", "tab"], links: "key" };
const MOST_DRAFTS = 20;

// Runs `act` in one transaction, and gives the result of the request that it returns.
function withStore(name, mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("kikiwake", VERSION);
    opening.onupgradeneeded = () => {
      for (const [store, keyPath] of Object.entries(KEYS)) {
        if (!opening.result.objectStoreNames.contains(store)) opening.result.createObjectStore(store, { keyPath });
      }
      opening.transaction.objectStore("drafts").createIndex("age", ["mode", "storedAt"]);
    };
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(name, mode);
      const request = act(transaction.objectStore(name));
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

const read = (name, act) => withStore(name, "readonly", act).catch(() => []);
// A browser may refuse, so every write says if it worked.
const write = (name, act) => withStore(name, "readwrite", act).then(() => true, () => false);

export const recallLists = () => read("lists", (lists) => lists.getAll());
export const forgetList = (name) => write("lists", (lists) => lists.delete(name));

// `named` gets the names that are taken, and gives the list under a free one.
export function rememberNewList(named) {
  return write("lists", (lists) => {
    lists.getAllKeys().onsuccess = ({ target }) => lists.add(named(target.result));
  });
}

// Another tab may have removed the list, or given its name to another, and then this does nothing.
export function updateList(before, after) {
  return write("lists", (lists) => {
    lists.get(before.name).onsuccess = ({ target }) => target.result?.read.id === before.read.id && lists.put(after);
  });
}

// A duplicated tab inherits sessionStorage, so only a reload keeps the id.
function idOfTab() {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  try {
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
    if (!isReload || !sessionStorage.getItem("kikiwake.tab")) sessionStorage.setItem("kikiwake.tab", id);
    return sessionStorage.getItem("kikiwake.tab");
  } catch {
    return id;
  }
}

export const thisTab = idOfTab();
const draftsOf = (mode) => IDBKeyRange.bound([mode, 0], [mode, Infinity]);

// The latest comes first.
export const recallDrafts = async (mode) => (await read("drafts", (drafts) => drafts.index("age").getAll(draftsOf(mode)))).reverse();
export const forgetDraft = (mode, tab = thisTab) => write("drafts", (drafts) => drafts.delete([mode, tab]));

export function rememberDraft(mode, state, tab = thisTab) {
  return write("drafts", (drafts) => {
    drafts.put({ mode, tab, state, storedAt: Date.now() });
    drafts.index("age").getAllKeys(draftsOf(mode)).onsuccess = ({ target }) => {
      for (const key of target.result.slice(0, -MOST_DRAFTS)) drafts.delete(key);
    };
  });
}

export const recallLinks = () => read("links", (links) => links.getAll());

// Takes pairs of a key and a decision, or undefined for none.
export function rememberLinks(entries) {
  return write("links", (links) => {
    for (const [key, decision] of entries) {
      if (decision) links.put({ key, decision });
      else links.delete(key);
    }
  });
}
