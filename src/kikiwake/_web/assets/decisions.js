// What the reader decided about places in transcripts. Every tab reads and writes the same decisions.
// Each is filed under what is written at its place and around it, so it holds wherever that text appears.
import { warnUnless } from "./not-kept.js";
import { inOrder, overlap, shifted } from "./places.js";
import { onDecisionOfOtherTab, recallDecisions, rememberDecision } from "./storage.js";

const MOST_DECISIONS = 10_000;
const NEAR = 24;
const FAR = 60;

// A decision has the `written` text, the spoken `text`, a `verdict`, a `word`, and `isTyped` if that is the reader's own.
// The oldest come first.
const decisions = new Map(recallDecisions().sort(([, a], [, b]) => a.storedAt - b.storedAt));

function put(key, decision) {
  decisions.delete(key);
  if (decision) decisions.set(key, decision);
}

export function followOtherTabs(draw) {
  onDecisionOfOtherTab((key, decision) => {
    put(key, decision);
    draw();
  });
}

// Takes pairs of a key and a decision, or undefined for none. The oldest decisions make room.
function store(entries) {
  for (const [key, decision] of entries) {
    put(key, decision);
    warnUnless(rememberDecision(key, decision && { ...decision, storedAt: Date.now() }));
  }
  for (const key of [...decisions.keys()].slice(0, -MOST_DECISIONS)) {
    put(key, undefined);
    rememberDecision(key, undefined);
  }
}

// Every place where `written` stands. Its key is its own line, so that the other lines may change.
// Only a line that is repeated needs the lines around it, and a count if those are repeated too.
function placesOf(text, written) {
  const places = [];
  for (let start = text.indexOf(written); start >= 0; start = text.indexOf(written, start + 1)) {
    const end = start + written.length;
    const [before, after] = [text.slice(Math.max(0, start - FAR), start), text.slice(end, end + FAR)];
    const near = [before.slice(-NEAR).split("\n").at(-1), written, after.slice(0, NEAR).split("\n")[0]].join("|");
    places.push({ start, end, written, near, far: [before.trimStart(), written, after.trimEnd()].join("|") });
  }
  const [totals, counts] = [new Map(), new Map()];
  const count = (tally, key) => tally.set(key, (tally.get(key) ?? 0) + 1).get(key);
  for (const { near } of places) count(totals, near);
  return places.map(({ near, far, ...place }) => ({ ...place, key: totals.get(near) === 1 ? near : `${far}|${count(counts, far)}` }));
}

const spanOf = ({ start, end }) => `${start} ${end}`;
const placesOfAll = (text, writtens) => [...new Set(writtens)].flatMap((written) => placesOf(text, written));
const decidedWritings = () => [...decisions.values()].map(({ written }) => written);

// Gives a function that finds the key of any of these places.
function keysIn(text, places) {
  const all = placesOfAll(text, places.map(({ start, end }) => text.slice(start, end)));
  const keys = new Map(all.map((place) => [spanOf(place), place.key]));
  return (place) => keys.get(spanOf(place));
}

// The matches to show, in order, each with its `verdict`. One that the server calls safe starts as accepted.
export function withDecisions(text, found) {
  const decided = placesOfAll(text, decidedWritings())
    .filter(({ key }) => decisions.has(key))
    .map((place) => ({ ...place, ...decisions.get(place.key) }));
  const bySpan = new Map(decided.map((place) => [spanOf(place), place]));
  const matches = new Map(found.map((match) => [spanOf(match), match]));
  // A match's figures are about its term, so with another word only its sentence still applies.
  const described = (place, match = {}) => ({ ...(match.word === place.word ? match : { before: match.before, after: match.after }), ...place });
  // What the reader accepted stays, whatever the glossary or the threshold becomes, and nothing overlaps it.
  const accepted = [];
  for (const place of decided.filter(({ verdict }) => verdict === "accepted")) {
    if (!accepted.some((other) => overlap(place, other))) accepted.push(described(place, matches.get(spanOf(place))));
  }
  const others = found.filter((match) => !accepted.some((place) => overlap(match, place))).map((match) => {
    const decision = bySpan.get(spanOf(match));
    if (decision) return decision.isTyped ? described(decision, match) : { ...match, verdict: decision.verdict };
    const isDisputed = decided.some((place) => overlap(match, place));
    return { ...match, verdict: match.safe && !isDisputed ? "accepted" : "open" };
  });
  return inOrder([...accepted, ...others]);
}

// Stores the verdicts and words that these matches have, and gives the way to undo and redo that.
export function record(text, matches) {
  const keyOf = keysIn(text, matches);
  const entries = matches.map((match) => {
    const { start, end, verdict, word, isTyped } = match;
    return [keyOf(match), { written: text.slice(start, end), text: match.text, verdict, word, isTyped }];
  });
  const earlier = entries.map(([key]) => [key, decisions.get(key)]);
  store(entries);
  return { undo: () => store(earlier), redo: () => store(entries) };
}

// An edit beside a place changes its key, so the decision is filed under the new one as well.
export function carryOver(before, after) {
  if (before === after) return;
  const places = placesOfAll(before, decidedWritings());
  const moved = shifted(places, before, after);
  const [oldKeys, keyOf] = [new Set(places.map(({ key }) => key)), keysIn(after, moved)];
  // An undecided place must not inherit from a repeat of its line, whose key it may now have.
  const rekeyed = moved.filter((place) => keyOf(place) !== place.key && (decisions.has(place.key) || oldKeys.has(keyOf(place))));
  store(rekeyed.map((place) => [keyOf(place), decisions.get(place.key)]));
}
