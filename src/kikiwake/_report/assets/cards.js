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

// `others` holds the same record of each answer that this one is told from.
function fieldNodes(fields, className, reading, others = []) {
  return Object.entries(fields).map(([name, text]) => {
    const theirs = others.map((other) => (other && Object.hasOwn(other, name) ? other[name] : undefined));
    const label = element("span", "soft", `${name} `);
    return element("div", `field ${className}`, label, ...textNodes(text, reading, theirs));
  });
}

// A step is told from the one that has the same name, and as many of that name before it.
function stepNodes(board, steps, reading, others) {
  const textsOf = (record) => record && Object.fromEntries(Object.entries(record).map(([name, at]) => [name, board.stepTexts[at]]));
  const byName = others.map((other) => Map.groupBy(other?.steps ?? [], ([name]) => name));
  const calls = new Map();
  return steps.map((step) => {
    const [name] = step;
    const call = calls.get(name) ?? 0;
    calls.set(name, call + 1);
    const fields = (at, className) =>
      fieldNodes(textsOf(step[at]), className, reading, byName.map((theirs) => textsOf(theirs.get(name)?.[call]?.[at])));
    return element("li", "", element("b", "", ...textNodes(name, reading)), ...fields(1, "input"), ...fields(2, "output"));
  });
}

// Folded steps are not drawn at all, so that long traces do not slow the list down.
function traceNodes(board, { steps, error }, reading, others) {
  const isFoundHere = reading.query.patterns.some((pattern) => pattern.test(fold(textsOfSteps(board, steps).join("\n"))));
  const isAlwaysShown = reading.showsSteps || isFoundHere;
  const count = `${withCommas(steps.length)} ${steps.length === 1 ? "step" : "steps"}${error ? " up to the failure" : ""}`;
  const button = element("button", "unfold", `${reading.isUnfolded ? "hide" : "show"} ${count}`);
  button.ariaExpanded = String(reading.isUnfolded);
  if (!isAlwaysShown && !reading.isUnfolded) return [button];
  const list = element("ol", "trace", ...stepNodes(board, steps, reading, others));
  return [isAlwaysShown ? element("div", "soft", count) : button, list];
}

// The two answers of a head to head stand side by side, and each is told from the other.
function pairNodes(prediction, score, reading) {
  const across = { baseline: prediction.candidate, candidate: prediction.baseline };
  const isBaselines = ([name]) => name.startsWith("baseline");
  const sides = [true, false].map((wanted) => {
    const fields = Object.entries(prediction).filter((field) => isBaselines(field) === wanted);
    return element("div", "", ...fieldNodes(Object.fromEntries(fields), "", reading, [across]));
  });
  const verdicts = { 0: ["worse", "The candidate lost."], 0.5: ["", "A tie."], 1: ["better", "The candidate won."] };
  return [element("b", ...(verdicts[score] ?? ["", "No verdict."])), element("div", "sides", ...sides)];
}

function wordNode([word, rank, isRight, steps]) {
  const label = `${rank ?? "–"}. ${word}${isRight ? " ✓" : ""}`;
  const named = steps.map(([query, word, cost, grade]) => ({ query, word, cost, grade }));
  return element("div", "word", element("span", isRight ? "right" : "", label), alignment(named));
}

// With no other run to tell it from, an answer and its long gold are told from each other. This
// gives the gold under each of the prediction's names, and the answer under the gold's name.
function acrossTheGold(selection, { fields }, prediction = {}) {
  const across = { golds: {}, answers: {} };
  if (selection.shown.length > 1) return across;
  for (const [name, answer] of Object.entries(prediction)) {
    const gold = name === "prediction" ? "answer" : name;
    if (fields[gold]?.length > LONG_TEXT) [across.golds[name], across.answers[gold]] = [fields[gold], answer];
  }
  return across;
}

function answerNode(selection, example, run, answer, reading, others) {
  const { board } = selection;
  const { repeat, scores = example.results[run].scores, prediction = {}, words = [], reasons = {}, unscored = {}, error } = answer;
  const theirs = (part) => others.map((other) => other?.[part]);
  const node = element("div", "answer");
  if (repeat !== undefined) {
    const line = scoresNode(selection, run, scores, answer.notApplicable);
    line.prepend(element("b", "soft", `repeat ${repeat}`));
    node.classList.add("repeat");
    node.append(line);
  }
  if (board.runs[run].holdsPairs) node.append(...pairNodes(prediction, scores[board.metrics.indexOf("win_rate")], reading));
  else node.append(...fieldNodes(prediction, "", reading, [...theirs("prediction"), acrossTheGold(selection, example, prediction).golds]), ...words.map(wordNode));
  if (error) node.append(element("div", "field bad", ...textNodes(error, reading, theirs("error"))));
  for (const [metric, why] of Object.entries(unscored)) {
    node.append(element("div", "field bad", ...textNodes(`${metric}: ${why}`, reading)));
  }
  node.append(...fieldNodes(reasons, "reason", reading, theirs("reasons")));
  if (answer.steps) node.append(...traceNodes(board, answer, reading, others));
  return node;
}

// The same repeat of each other run, or else its first, with the baseline's in front. Where only
// one run is shown, its repeats are told from each other.
function answersToTellFrom(selection, example, run, repeat) {
  const answersOf = (position) => example.results[position]?.answers ?? [];
  if (selection.shown.length === 1) return answersOf(run).map((answer, at) => (at === repeat ? undefined : answer));
  return selection.shown.map((other) => (other === run ? undefined : (answersOf(other)[repeat] ?? answersOf(other)[0])));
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
    node.append(answerNode(selection, example, run, answer, reading, answersToTellFrom(selection, example, run, repeat)));
  }
  return node;
}

// `link` leads to this example alone. `isOpened` says that the reader opened its long texts,
// and `isUnfolded` its steps. An example that is asked for by its number shows its steps too.
function cardNode(selection, example, { link, isOpened, isUnfolded, showsWholeTexts, showsSteps }) {
  const { query } = selection;
  const reading = { query, isWhole: isOpened || showsWholeTexts, isUnfolded, showsSteps: showsSteps || query.isRowOnly };
  const row = element("a", "row", `#${example.row}`);
  row.href = link;
  const { answers } = acrossTheGold(selection, example, example.results[selection.baseline]?.answers[0].prediction);
  const given = element("div", "given", row, ...fieldNodes(example.fields, "", reading, [answers]));
  if (isOpened && !showsWholeTexts) row.after(element("button", "cut shorten", "shorten the long texts"));
  const results = selection.shown.map((run) => resultNode(selection, example, run, reading));
  const card = element("article", "card", given, element("div", "results", ...results));
  card.dataset.row = example.row;
  return card;
}
