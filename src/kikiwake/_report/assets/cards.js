// One example, with each run's scores and answer side by side.

// Python rounds a tie to the even digit, so 0.0625 reads the same here as in the terminal.
const THREE_PLACES = new Intl.NumberFormat("en", {
  minimumFractionDigits: 3,
  maximumFractionDigits: 3,
  roundingMode: "halfEven",
  useGrouping: false,
});

function changeNode(change, lowerIsBetter) {
  const size = Math.abs(change) < 0.001 ? Math.abs(change).toPrecision(1) : THREE_PLACES.format(Math.abs(change));
  return element("span", change < 0 === lowerIsBetter ? "better" : "worse", `${change < 0 ? "▼" : "▲"} ${size}`);
}

// `changes` is by metric too. A metric that the run was not measured with is left out.
function scoresNode(selection, run, scores, notApplicable = [], changes = []) {
  const { metrics, runs, lowerIsBetter } = selection.board;
  const nodes = metrics.flatMap((name, metric) => {
    if (!runs[run].metrics.includes(name)) return [];
    const whyNone = notApplicable.includes(name) ? "not applicable" : "unscored";
    const score = scores[metric] === null ? whyNone : THREE_PLACES.format(scores[metric]);
    const figures = element("span", "number", element(metric === selection.metric ? "b" : "span", "", score));
    if (changes[metric]) figures.append(" ", changeNode(changes[metric], lowerIsBetter[metric]));
    return element("span", "score", element("span", "soft", name), " ", figures);
  });
  return element("div", "scores", ...nodes);
}

function fieldNodes(fields, className, reading, others = {}) {
  return Object.entries(fields).map(([name, text]) => {
    const other = Object.hasOwn(others, name) ? others[name] : undefined;
    const label = element("span", "soft", `${name} `);
    return element("div", `field ${className}`, label, ...textNodes(text, reading, other));
  });
}

function wordNode([word, rank, isRight, steps]) {
  const label = `${rank ?? "–"}. ${word}${isRight ? " ✓" : ""}`;
  const named = steps.map(([query, word, cost, grade]) => ({ query, word, cost, grade }));
  return element("div", "word", element("span", isRight ? "right" : "", label), alignment(named));
}

function answerNode(selection, run, answer, reading, otherAnswer) {
  const { repeat, scores, prediction = {}, words = [], reasons = {}, cause } = answer;
  const node = element("div", "answer");
  if (repeat !== undefined) {
    const line = scoresNode(selection, run, scores, answer.notApplicable);
    line.prepend(element("b", "soft", `repeat ${repeat}`));
    node.classList.add("repeat");
    node.append(line);
  }
  node.append(...fieldNodes(prediction, "", reading, otherAnswer?.prediction), ...words.map(wordNode));
  if (cause) node.append(element("div", "field bad", ...textNodes(cause, reading)));
  node.append(...fieldNodes(reasons, "reason", reading));
  return node;
}

// A run's answer is told from the baseline's, and the baseline's from the first that is unlike it.
function answerToTellFrom(selection, example, run, repeat) {
  const answerOf = (position) => example.results[position]?.answers[repeat];
  if (run !== selection.baseline) return answerOf(selection.baseline);
  const own = JSON.stringify(answerOf(run).prediction);
  return selection.shown.map(answerOf).find((other) => other && JSON.stringify(other.prediction) !== own);
}

function resultNode(selection, example, run, reading) {
  const { number, name, colour } = selection.board.runs[run];
  const swatch = element("span", "swatch", number);
  swatch.style.background = colour;
  const heading = element("div", "run", swatch, ` ${name}`);
  if (run === selection.baseline && selection.shown.length > 1) heading.append(element("span", "soft", " baseline"));
  const node = element("div", "result", heading);
  const result = example.results[run];
  if (!result) {
    node.append(element("div", "soft", "not run"));
    return node;
  }
  const changes = result.scores.map((_, metric) => selection.change(example, run, metric));
  const gain = selection.gain(example, run, selection.metric);
  if (gain) node.classList.add(gain < 0 ? "is-worse" : "is-better");
  const scores = scoresNode(selection, run, result.scores, result.answers[0].notApplicable, changes);
  if (result.answers.length > 1) scores.prepend(element("b", "soft", "mean"));
  node.append(scores);
  for (const [repeat, answer] of result.answers.entries()) {
    node.append(answerNode(selection, run, answer, reading, answerToTellFrom(selection, example, run, repeat)));
  }
  return node;
}

// `link` leads to this example alone. `isOpened` says that the reader opened its long texts.
function cardNode(selection, example, { link, isOpened, showsWholeTexts }) {
  const reading = { query: selection.query, isWhole: isOpened || showsWholeTexts };
  const row = element("a", "row", `#${example.row}`);
  row.href = link;
  const given = element("div", "given", row, ...fieldNodes(example.fields, "", reading));
  if (isOpened && !showsWholeTexts) row.after(element("button", "cut shorten", "shorten the long texts"));
  const results = selection.shown.map((run) => resultNode(selection, example, run, reading));
  const card = element("article", "card", given, element("div", "results", ...results));
  card.dataset.row = example.row;
  return card;
}
