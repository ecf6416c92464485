// What the user decided for the rows of list A. A row is known by its cells, so that a decision
// outlasts a change of columns, settings or file. One that stops applying is kept, as it may again.
import { recallLinks, rememberLinks } from "./database.js";
import { warnUnless } from "./not-kept.js";

export const NO_MATCH = "no match";

const decisions = new Map();
const unsaved = new Set();
const otherTabs = new BroadcastChannel("kikiwake.links");
let isKept = true;

function put(entries) {
  for (const [key, decision] of entries) {
    if (decision) decisions.set(key, decision);
    else decisions.delete(key);
  }
}

// Takes pairs of a key and a decision, or undefined for none.
async function store(entries) {
  put(entries);
  otherTabs.postMessage(entries);
  if (!(await rememberLinks(entries))) isKept = false;
  warnUnless(isKept);
}

// Every tab reads and writes the same decisions, and `draw` shows those that another has made.
export async function loadDecisions(draw) {
  otherTabs.onmessage = ({ data }) => {
    put(data);
    draw();
  };
  put((await recallLinks()).map(({ key, decision }) => [key, decision]));
}

// The one column that an entry's fields may lack is that of its word.
const keyOf = ({ word, fields }, columns) => JSON.stringify(columns.map((name) => (Object.hasOwn(fields, name) ? fields[name] : word)));

// Gives each of the server's rows its `number`, its `key` and its `candidates`, which have keys too.
export function identify(rows, firstColumns, secondColumns) {
  const repeats = new Map();
  const keyed = (match) => Object.assign(match, { key: keyOf(match.second, secondColumns) });
  rows.forEach((row, at) => {
    const cells = keyOf(row.first, firstColumns);
    repeats.set(cells, (repeats.get(cells) ?? 0) + 1);
    const candidates = row.matches.map(keyed);
    const rival = row.runner_up && keyed(row.runner_up);
    if (rival && !candidates.some(({ key }) => key === rival.key)) candidates.push(rival);
    Object.assign(row, { number: at + 1, key: cells + repeats.get(cells), candidates });
  });
}

// Gives the chosen candidate, NO_MATCH, or undefined if the row is undecided.
export function choiceOf(row) {
  const decision = decisions.get(row.key);
  if (!decision) return undefined;
  if (decision.chosen) return row.candidates.find(({ key }) => key === decision.chosen);
  // A best match that the user has not seen must not be turned down in their name.
  return !row.candidates.length || decision.refused.includes(row.candidates[0].key) ? NO_MATCH : undefined;
}

export const isOpen = (row) => row.status === "check" && !choiceOf(row);
// Two rows of B whose cells are all the same are one choice.
export const isChosen = (row, choice) => (choice === NO_MATCH ? choiceOf(row) === choice : choiceOf(row)?.key === choice.key);

// The same choice again takes the decision back.
export function decide(row, choice) {
  const decision = choice === NO_MATCH ? { refused: row.candidates.map(({ key }) => key) } : { chosen: choice.key };
  store([[row.key, isChosen(row, choice) ? undefined : decision]]);
  unsaved.add(row.key);
}

// A saved decision on a row of an earlier file is finished work, and does not count.
export function lapsedIn(rows) {
  const lapsed = new Set([...unsaved].filter((key) => decisions.has(key)));
  for (const row of rows) {
    if (choiceOf(row)) lapsed.delete(row.key);
    else if (decisions.has(row.key)) lapsed.add(row.key);
  }
  return [...lapsed];
}

// Gives the way to undo it.
export function forget(keys = [...decisions.keys()]) {
  const earlier = keys.filter((key) => decisions.has(key)).map((key) => [key, decisions.get(key)]);
  store(earlier.map(([key]) => [key, undefined]));
  return () => store(earlier.filter(([key]) => !decisions.has(key)));
}

export const wouldBeLost = () => !isKept && unsaved.size > 0;

// Gives a function that marks the decisions as they are now as saved, once the file is written.
export function aboutToSave(rows) {
  const applied = rows.filter((row) => unsaved.has(row.key) && (choiceOf(row) || !decisions.has(row.key)));
  const before = applied.map(({ key }) => [key, decisions.get(key)]);
  return () => before.forEach(([key, decision]) => decisions.get(key) === decision && unsaved.delete(key));
}
