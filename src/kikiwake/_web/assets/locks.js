// A song's locks. Each knows the lines, from `line` to `last_line`, that its own line has become.
// The server finds its stretch among them. A lock that it cannot find is kept, and may come back.
const MOST_LOCKS = 2000;
const MOST_LAPSED = 200;
// The server breaks lines at all of these.
const LINE_BREAK = /\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;

export function lockOn(line, { word, reading, start, end }) {
  return { word, reading, start, end, sung: line.reading, line: line.number, last_line: line.number };
}

// A lock that was stored with no line is found by its reading.
export function asSent(locks) {
  const fields = ({ word, reading, start, end, sung, line = 1, last_line = 0 }) => ({ word, reading, start, end, sung, line, last_line });
  return locks.slice(0, MOST_LOCKS).map(fields);
}

export function throughEdit(locks, before, after) {
  const [old, now] = [before, after].map((text) => text.split(LINE_BREAK));
  const shorter = Math.min(old.length, now.length);
  let [above, below] = [0, 0];
  while (above < shorter && old[above] === now[above]) above++;
  while (above + below < shorter && old.at(-1 - below) === now.at(-1 - below)) below++;
  const moved = (number, ifEdited) => (number <= above ? number : number > old.length - below ? number + now.length - old.length : ifEdited);
  return asSent(locks).map((lock) => ({ ...lock, line: moved(lock.line, above + 1), last_line: moved(lock.last_line, now.length - below) }));
}

// Counts the locks afresh from an answer. Each repeat gets its own, as it may be edited by itself.
export function asAnswered(locks, { lines, lapsed }) {
  const held = lines.flatMap((line) => line.words.filter((word) => word.locked).map((word) => lockOn(line, word)));
  return [...held, ...lapsed.slice(0, MOST_LAPSED).map((at) => locks[at])];
}

export const overlap = (one, other) => one.start < other.end && other.start < one.end;

export function without(locks, line, places) {
  return locks.filter((lock) => !(lock.sung === line.reading && places.some((place) => overlap(lock, place))));
}
