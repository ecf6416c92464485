"use strict";

const PAGE = 50;
const byId = (id) => document.getElementById(id);
const { runs, rows } = JSON.parse(byId("data").textContent);
const fold = (text) => text.normalize("NFKC").toLowerCase();
const KINDS = {
  all: () => true,
  short: (row) => row.score === null || row.score < 1,
  full: (row) => row.score >= 1,
  failed: (row) => row.cause,
};
const ORDERS = {
  row: (a, b) => a.row - b.row,
  lowest: (a, b) => (a.score ?? -Infinity) - (b.score ?? -Infinity) || 0,
  highest: (a, b) => (b.score ?? -Infinity) - (a.score ?? -Infinity) || 0,
};
let matching = rows;
let first = 0;

function searchable(row) {
  const words = row.words.map(([word]) => word);
  const fields = [row.example, row.prediction, row.reasons].flatMap(Object.values);
  return (row.text ??= fold([...fields, ...words, row.cause ?? ""].join("\n")));
}

function fieldsOf(record) {
  return Object.entries(record).map(([name, text]) =>
    element("div", "", element("span", "soft", `${name} `), text),
  );
}

function wordOf([word, rank, isRight, steps]) {
  const label = element("span", isRight ? "right" : "", `${rank ?? "–"}. ${word}${isRight ? " ✓" : ""}`);
  const named = steps.map(([query, word, cost, grade]) => ({ query, word, cost, grade }));
  return element("div", "word", label, alignment(named));
}

function rowOf(row) {
  const cause = row.cause ? [element("div", "bad", row.cause)] : [];
  return element(
    "tr",
    "",
    element("td", "number", row.repeat ? `${row.row}.${row.repeat}` : row.row),
    element("td", "", runs[row.run]),
    element("td", "number", row.score === null ? "unscored" : row.score.toFixed(3)),
    element("td", "", ...fieldsOf(row.example)),
    element("td", "", ...fieldsOf(row.prediction), ...row.words.map(wordOf)),
    element("td", "", ...cause, ...fieldsOf(row.reasons)),
  );
}

function draw() {
  const page = matching.slice(first, first + PAGE);
  const [from, to, all] = [first + 1, first + page.length, matching.length].map((n) => n.toLocaleString("en"));
  byId("rows").replaceChildren(...page.map(rowOf));
  byId("count").textContent = page.length ? `${from}–${to} of ${all}` : "No row matches.";
  byId("previous").disabled = !first;
  byId("next").disabled = first + PAGE >= matching.length;
}

function filter() {
  const terms = fold(byId("text").value).split(/\s+/).filter(Boolean);
  const run = byId("run").value;
  matching = rows
    .filter((row) => run === "" || row.run === Number(run))
    .filter(KINDS[byId("kind").value])
    .filter((row) => terms.every((term) => searchable(row).includes(term)))
    .sort(ORDERS[byId("order").value]);
  first = 0;
  draw();
}

function turn(pages) {
  first += pages * PAGE;
  draw();
}

for (const id of ["text", "run", "kind", "order"]) byId(id).addEventListener("input", filter);
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
filter();
