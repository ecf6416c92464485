// Places in a transcript. Each has a `start` and an `end`, which index a JavaScript string.
export const overlap = (a, b) => a.start < b.end && b.start < a.end;
export const inOrder = (places) => [...places].sort((a, b) => a.start - b.start);

// The server counts characters, and JavaScript counts an emoji as two.
function stringOffsets(text) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return offsets;
}

export function fromServer(text, places) {
  const offsets = stringOffsets(text);
  return places.map((place) => ({ ...place, start: offsets[place.start], end: offsets[place.end] }));
}

export function forServer(text, places) {
  const counts = new Map(stringOffsets(text).map((offset, count) => [offset, count]));
  return places.map(({ start, end, word }) => ({ start: counts.get(start), end: counts.get(end), word }));
}

// Where the places lie after an edit. Those that the edit touched are dropped.
export function shifted(places, before, after) {
  if (before === after) return places;
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head += 1;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  const growth = after.length - before.length;
  return places.flatMap((place) => {
    if (place.end <= head) return place;
    return place.start >= before.length - tail ? { ...place, start: place.start + growth, end: place.end + growth } : [];
  });
}
