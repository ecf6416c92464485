// Where one text differs from another: first by sentences, and then by words within those.

const MOST_EDITS = 300;
const SHORTEST_SHARED = 4;
const SHARED_IF_ALIKE = 40;
const SENTENCES = /[^.!?。！？\n]*[.!?。！？\n]+|[^.!?。！？\n]+/gu;
// Japanese and Chinese have no spaces, so each of their characters counts as a word.
const WORDS = /(?:(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])[\p{L}\p{N}]\p{M}*)+|[^]\p{M}*/gu;

// Myers's algorithm. It gives the runs that two lists share, as [ours, theirs, length], or none
// if it takes more than MOST_EDITS to turn one into the other.
function sharedRuns(ours, theirs) {
  // For each number of edits, how far into `ours` each diagonal has come.
  const rounds = [];
  const startOf = (edits, diagonal) => {
    if (edits === 0) return { from: 0, x: 0 };
    const reached = (k) => rounds[edits - 1][(k + edits - 1) / 2] ?? -1;
    const [left, above] = [reached(diagonal - 1), reached(diagonal + 1)];
    return left < above ? { from: diagonal + 1, x: above } : { from: diagonal - 1, x: left + 1 };
  };
  const wayBack = (diagonal) => {
    const runs = [];
    for (let edits = rounds.length - 1; edits >= 0; edits--) {
      const { from, x } = startOf(edits, diagonal);
      const length = rounds[edits][(diagonal + edits) / 2] - x;
      if (length) runs.unshift([x, x - diagonal, length]);
      diagonal = from;
    }
    return runs;
  };
  for (let edits = 0; edits <= MOST_EDITS; edits++) {
    rounds.push([]);
    for (let diagonal = -edits; diagonal <= edits; diagonal += 2) {
      let { x } = startOf(edits, diagonal);
      while (x < ours.length && ours[x] === theirs[x - diagonal]) x++;
      rounds[edits].push(x);
      if (x >= ours.length && x - diagonal >= theirs.length) return wayBack(diagonal);
    }
  }
  return [];
}

// The stretches of `text`, as { start, end }. One is empty where `other` has something more.
function unsharedStretches(text, other, [pattern, ...finer], offset = 0) {
  if (!pattern || !text || !other) return [{ start: offset, end: offset + text.length }];
  const [ours, theirs] = [text.match(pattern), other.match(pattern)];
  // The shared ends are taken off first, so they are found however much differs between them.
  const shorter = Math.min(ours.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < shorter && ours[head] === theirs[head]) head++;
  while (head + tail < shorter && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  offset += ours.slice(0, head).join("").length;
  const [a, b] = [ours, theirs].map((pieces) => pieces.slice(head, pieces.length - tail));
  const stretches = [];
  let [x, y] = [0, 0];
  for (const [nextX, nextY, length] of [...sharedRuns(a, b), [a.length, b.length, 0]]) {
    const [own, foreign] = [a.slice(x, nextX).join(""), b.slice(y, nextY).join("")];
    if (own || foreign) stretches.push(...unsharedStretches(own, foreign, finer, offset));
    offset += a.slice(x, nextX + length).join("").length;
    [x, y] = [nextX + length, nextY + length];
  }
  return stretches;
}

// Null for texts that share so little that nearly all would be marked.
function differingStretches(text, other) {
  if (text === other) return [];
  const stretches = [];
  for (const stretch of unsharedStretches(text, other, [SENTENCES, WORDS])) {
    // A space or a particle that two different phrases happen to share does not part them.
    const last = stretches.at(-1);
    if (last && stretch.start - last.end < SHORTEST_SHARED) last.end = stretch.end;
    else stretches.push(stretch);
  }
  const shared = [...stretches, { start: text.length }].map(({ start }, n) => start - (stretches[n - 1]?.end ?? 0));
  const isMostlyShared = shared.reduce((sum, length) => sum + length) >= text.length / 2;
  return isMostlyShared || shared.some((length) => length >= SHARED_IF_ALIKE) ? stretches : null;
}
