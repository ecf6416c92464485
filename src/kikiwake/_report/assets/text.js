// Showing one text. A long one keeps its start, its end, each place where it differs from the
// other runs' texts, and what the reader is looking for.

const LONG_TEXT = 600;
const KEPT_AT_START = 200;
const KEPT_AT_END = 120;
const KEPT_AROUND_MARK = 60;
const SHORTEST_CUT = 40;
const SHORTEST_TO_COMPARE = 80;
const LONGEST_KEPT_MARK = 3000;
const MOST_TO_COMPARE = 5;

const withCommas = (number) => number.toLocaleString("en");

// `others` are the texts that stand in the same place in other answers. The first is the baseline's,
// and is undefined if that has none or if this is the baseline's own. A short text needs no help.
function comparedWith(text, others) {
  if (text.length < SHORTEST_TO_COMPARE) return { marked: [], kept: [], isUnlike: false };
  const distinct = [...new Set(others)].filter((other) => other !== undefined).slice(0, MOST_TO_COMPARE);
  const found = distinct.map((other) => differingStretches(text, other));
  const kept = found.filter(Boolean).flat();
  const fromBaseline = others[0] === undefined ? null : found[0];
  return { marked: fromBaseline ?? kept, kept, isUnlike: found.includes(null) };
}

// The stretches of a long text that are left out: all but its ends and its marks.
function cutsOf(text, marks) {
  const around = (start, end) => [start - KEPT_AROUND_MARK, end + KEPT_AROUND_MARK];
  const kept = marks.flatMap(({ start, end }) =>
    end - start <= LONGEST_KEPT_MARK ? [around(start, end)] : [around(start, start + LONG_TEXT), around(end, end)],
  );
  kept.push([text.length - KEPT_AT_END, text.length]);
  kept.sort(([a], [b]) => a - b);
  const cuts = [];
  let reached = KEPT_AT_START;
  for (const [start, end] of kept) {
    if (start - reached >= SHORTEST_CUT) cuts.push({ start: reached, end: start });
    reached = Math.max(reached, end);
  }
  return cuts;
}

// A position must not fall between the two halves of an emoji or a rare kanji.
function atWholeCharacter(text, position) {
  return text.codePointAt(position - 1) > 0xffff ? position - 1 : position;
}

// Each cut is a button that opens the whole text.
function textNodes(text, { query, isWhole }, others = []) {
  const [matches, { marked, kept, isUnlike }] = [firstMatches(query, text), comparedWith(text, others)];
  const cuts = isWhole || text.length <= LONG_TEXT ? [] : cutsOf(text, [...matches, ...kept]);
  const edges = [...matches, ...marked, ...cuts].flatMap(({ start, end }) => [start, end]);
  const positions = [...new Set([0, ...edges, text.length])].sort((a, b) => a - b);
  return positions.slice(1).map((end, n) => {
    const start = positions[n];
    const covers = (stretch) => stretch.start <= start && end <= stretch.end;
    if (cuts.some(covers)) {
      const differ = isUnlike || kept.some(covers) ? ", which differ" : "";
      return element("button", "cut", `… ${withCommas(end - start)} more characters${differ} …`);
    }
    const piece = text.slice(atWholeCharacter(text, start), atWholeCharacter(text, end));
    if (matches.some(covers)) return element("mark", "", piece);
    return marked.some(covers) ? element("span", "differs", piece) : piece;
  });
}
