// The word lists and profiles on offer: the server's, and the lists that this reader added.
import { call, Problem } from "./client.js";
import { forgetList, recallLists, rememberNewList, updateList } from "./database.js";

// An address names the reader's own list this way. It never holds the id, which opens the list.
const OWN = "own:";
const LONGEST_NAME = 200;
const otherTabs = new BroadcastChannel("kikiwake.lists");

export const offer = { lists: [], builtin: [], profiles: [], filters: {} };
export const ownLists = new Map();
export const ownName = (name) => OWN + name;
export const plainName = (name) => (name.startsWith(OWN) ? name.slice(OWN.length) : name);
export const listNames = () => [...ownLists.keys(), ...offer.lists];

export function filtersOf(name) {
  return ownLists.get(name)?.read.filters ?? (Object.hasOwn(offer.filters, name) ? offer.filters[name] : {});
}

export async function loadOwnLists() {
  for (const list of await recallLists()) ownLists.set(ownName(list.name), list);
}

export function followOtherTabs(draw) {
  otherTabs.onmessage = ({ data: { name, list } }) => {
    if (list) ownLists.set(ownName(name), list);
    else ownLists.delete(ownName(name));
    draw();
  };
}

// Gives the list with what the server read from it. It is not yet one of the reader's lists.
export async function upload({ name, bytes, options }, waiting) {
  const read = await call("lists", { query: { ...options, name: name.slice(-LONGEST_NAME) }, body: bytes, ...waiting });
  return { name, bytes, options, read };
}

export function discard(list) {
  // If this fails, the server drops the list by itself once it has lain unused.
  call(`lists/${list.read.id}`, { method: "DELETE" }).catch(() => {});
}

// A list never takes the place of another, so a name that is taken gets a number.
export function freeName(name, stored = []) {
  let free = name;
  for (let number = 2; ownLists.has(ownName(free)) || stored.includes(free); number++) free = `${name} (${number})`;
  return free;
}

// Gives the name that the list got, and whether the browser stored it.
export async function add({ name, bytes, options, read }) {
  const list = { name: freeName(name), bytes, options, read };
  const isKept = await rememberNewList((stored) => Object.assign(list, { name: freeName(name, stored) }));
  ownLists.set(ownName(list.name), list);
  otherTabs.postMessage({ name: list.name, list });
  return { name: ownName(list.name), isKept };
}

export function remove(list) {
  ownLists.delete(ownName(list.name));
  discard(list);
  otherTabs.postMessage({ name: list.name });
  return forgetList(list.name);
}

// Calls `ask` with the name that the server knows a list by. If it forgot the list, it gets it again.
export async function withList(name, waiting, ask) {
  if (!name?.startsWith(OWN)) return ask(name ?? "");
  const list = ownLists.get(name);
  if (!list) throw new Problem({ code: "not_your_list", details: { name: plainName(name) } });
  try {
    return await ask(list.read.id);
  } catch (problem) {
    if (problem.code !== "unknown_list") throw problem;
  }
  // Typing cancels a search, but the next one needs the same upload.
  list.sending ??= upload(list, { onBusy: waiting.onBusy }).finally(() => delete list.sending);
  const sent = await list.sending;
  if (ownLists.get(name) === list) {
    ownLists.set(name, sent);
    updateList(list, sent);
  }
  return ask(sent.read.id);
}
