// What the Find box matches. Letter case, character width and the kind of kana do not count.

const HIRAGANA_TO_KATAKANA = 0x60;
const fold = (text) => text.normalize("NFKC").toLowerCase();

function patternOf(term) {
  const shifted = (kana, by) => String.fromCharCode(kana.charCodeAt(0) + by);
  const source = term
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/[ァ-ヶヽヾ]/g, (kana) => shifted(kana, -HIRAGANA_TO_KATAKANA))
    .replace(/[ぁ-ゖゝゞ]/g, (kana) => `[${kana}${shifted(kana, HIRAGANA_TO_KATAKANA)}]`);
  return new RegExp(source);
}

// "#12" and "row 12" mean that row alone. A bare "12" means that row, and any text that holds 12.
function parseQuery(text) {
  const query = fold(text).trim();
  const [, rowMark, digits] = query.match(/^(#|row\s+)?(\d[\d,]*)$/) ?? [];
  return {
    row: digits ? Number(digits.replaceAll(",", "")) : null,
    isRowOnly: Boolean(rowMark),
    patterns: rowMark ? [] : query.split(/\s+/).filter(Boolean).map(patternOf),
  };
}

function textsOfSteps(board, steps = []) {
  return steps.flatMap(([name, ...records]) => [name, ...records.flatMap(Object.values).map((at) => board.stepTexts[at])]);
}

function textsOfAnswer(board, { prediction = {}, reasons = {}, unscored = {}, words = [], error = "", steps }) {
  const ranked = words.map(([word]) => word);
  const causes = Object.entries(unscored).map(([metric, why]) => `${metric}: ${why}`);
  return [...Object.values(prediction), ...Object.values(reasons), ...ranked, error, ...causes, ...textsOfSteps(board, steps)];
}

// Each text is folded when it is first searched, and then kept.
function isFound(board, query, example, runPositions) {
  if (example.row === query.row) return true;
  if (query.isRowOnly) return false;
  if (!query.patterns.length) return true;
  const texts = [(example.folded ??= fold(Object.values(example.fields).join("\n")))];
  for (const position of runPositions) {
    const result = example.results[position];
    if (!result) continue;
    result.folded ??= fold([...new Set(result.answers.flatMap((answer) => textsOfAnswer(board, answer)))].join("\n"));
    texts.push(result.folded);
  }
  return query.patterns.every((pattern) => texts.some((text) => pattern.test(text)));
}

// Where each of the query's terms first stands in a text, as { start, end }.
function firstMatches(query, text) {
  if (!query.patterns.length) return [];
  const folded = fold(text);
  return query.patterns
    .map((pattern) => pattern.exec(folded))
    .filter(Boolean)
    .map((match) => ({
      start: unfoldedPosition(text, match.index),
      end: unfoldedPosition(text, match.index + match[0].length),
    }));
}

// Folding changes lengths (ｶﾞ becomes ガ), so this seeks the longest start that folds to `position`.
function unfoldedPosition(text, position) {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fold(text.slice(0, middle)).length <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}
