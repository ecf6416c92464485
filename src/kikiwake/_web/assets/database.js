// What is too large for localStorage: word lists, each tab's drafts, and the Link mode's decisions.
// Tabs share the database, so each thing is a record of its own, and none is written from a stale copy.
const VERSION = 2;
const KEYS = { lists: "name", drafts: ["mode", "tab"], links: "key" };
const MOST_DRAFTS = 20;
const CHARACTERS_OF_A_TITLE = 10;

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

// The ids that this tab has had, the present one last. A duplicated tab inherits sessionStorage,
// and must not write under the same id, so only a reload keeps it.
function idsOfTab() {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  try {
    const ids = JSON.parse(sessionStorage.getItem("kikiwake.tabs")) ?? [];
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
    if (!isReload || !ids.length) ids.push(id);
    sessionStorage.setItem("kikiwake.tabs", JSON.stringify(ids));
    return ids;
  } catch {
    return [id];
  }
}

export const tabIds = idsOfTab();
export const thisTab = tabIds.at(-1);
const draftsOf = (mode) => IDBKeyRange.bound([mode, 0], [mode, Infinity]);

// The latest comes first.
export const recallDrafts = async (mode) => (await read("drafts", (drafts) => drafts.index("age").getAll(draftsOf(mode)))).reverse();
export const forgetDraft = (mode, tab = thisTab) => write("drafts", (drafts) => drafts.delete([mode, tab]));

// Every visit leaves a draft, so an earlier version of some work goes before the only draft of another.
function leastMissed(oldestFirst) {
  const workOf = ({ mode, state }) => state[mode]?.slice(0, CHARACTERS_OF_A_TITLE) ?? String(state.files.map((file) => file?.name));
  const works = oldestFirst.map(workOf);
  return oldestFirst.find((_, at) => works.includes(works[at], at + 1)) ?? oldestFirst[0];
}

export function rememberDraft(mode, state, tab = thisTab) {
  return write("drafts", (drafts) => {
    const byAge = drafts.index("age");
    drafts.put({ mode, tab, state, storedAt: Date.now() });
    byAge.count(draftsOf(mode)).onsuccess = ({ target: count }) => {
      if (count.result <= MOST_DRAFTS) return;
      byAge.getAll(draftsOf(mode)).onsuccess = ({ target }) => drafts.delete([mode, leastMissed(target.result).tab]);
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
