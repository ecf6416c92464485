// The rows of the Link mode, a page at a time, each with its candidates to choose from.
import { say } from "./language.js";
import { choiceOf, decide, isChosen, isOpen, NO_MATCH } from "./link-decisions.js";
import { afterPause, button, byId, isTyping, keepingFocus, percent } from "./widgets.js";

const ROWS_ON_A_PAGE = 30;
const PAUSE_MS = 200;
const VIEWS = ["check", "no match", "match"];

let result = null;
let view, page, lastVisited, onDecided;
let listed = []; // The rows of the view that the search box lets through.

const viewOf = (row) => (row.status === "unreadable" ? "no match" : row.status);
const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
const textOf = ({ word, fields }) => [word, ...Object.values(fields)].join("|");

function entryOf({ word, fields }, columns) {
  const filled = columns.filter((name) => fields[name] && fields[name] !== word);
  const cells = filled.map((name) => element("span", "", element("small", "", name), " ", fields[name]));
  return Object.assign(element("span", "cells", element("b", "", word || say.blank), ...cells), { lang: "ja" });
}

function choose(row, choice) {
  decide(row, choice);
  lastVisited = row.number;
  drawRows();
  onDecided();
}

function cardOf(row) {
  const offer = (choice, number, ...label) => {
    const attributes = { id: `link-row-${row.number}-${number}`, "aria-pressed": isChosen(row, choice) };
    return button([element("kbd", "keys", number < 10 ? number : ""), ...label], () => choose(row, choice), attributes);
  };
  const offers = row.candidates.map((one, at) => offer(one, at + 1, entryOf(one.second, result.second_columns), element("span", "number soft", percent(one.similarity))));
  if (offers.length) offers.push(offer(NO_MATCH, 0, say.link.noMatch));
  if (row.status === "match" && !choiceOf(row)) offers[0].classList.add("same");
  const reason = element("p", "reason", say.link.reasons[row.doubt || row.status] ?? "", element("b", choiceOf(row) ? "" : "unseen", say.link.decided));
  const card = element("li", isOpen(row) ? "open" : "", entryOf(row.first, result.first_columns), reason, ...offers);
  return Object.assign(card, { id: `link-row-${row.number}`, tabIndex: -1, value: row.number });
}

function pageButton(label, step) {
  const node = button(label, () => visit(listed[(page + step) * ROWS_ON_A_PAGE], "start"));
  node.disabled = !listed[(page + step) * ROWS_ON_A_PAGE];
  return node;
}

export function drawRows() {
  byId("link-result").hidden = !result;
  if (!result) return byId("link-rows").replaceChildren();
  const start = page * ROWS_ON_A_PAGE;
  const shown = listed.slice(start, start + ROWS_ON_A_PAGE);
  const tabs = VIEWS.map((name, at) => {
    const label = say.link.view(say.link.views[name], result.rows.filter((row) => viewOf(row) === name).length);
    return button(label, () => list(name), { id: `link-view-${at}`, "aria-pressed": name === view });
  });
  const pages = [pageButton(say.link.earlier, -1), say.link.shown(start + 1, start + shown.length, listed.length), pageButton(say.link.later, 1)];
  keepingFocus(() => {
    byId("link-views").replaceChildren(...tabs);
    byId("link-rows").replaceChildren(...shown.map(cardOf));
    byId("link-pages").replaceChildren(...(listed.length > ROWS_ON_A_PAGE ? pages : [listed.length ? "" : say.link.noRows]));
  });
}

function list(name) {
  const sought = folded(byId("link-find").value);
  const holds = (row) => [row.first, ...row.candidates.map(({ second }) => second)].some((entry) => folded(textOf(entry)).includes(sought));
  [view, page] = [name, 0];
  listed = result?.rows.filter((row) => viewOf(row) === view && (!sought || holds(row))) ?? [];
  drawRows();
}

function visit(row, block = "nearest") {
  if (!row) return;
  [page, lastVisited] = [Math.floor(listed.indexOf(row) / ROWS_ON_A_PAGE), row.number];
  drawRows();
  byId(`link-row-${row.number}`).focus({ preventScroll: true });
  byId(`link-row-${row.number}`).scrollIntoView({ block });
}

function goToNext() {
  if (!result?.rows.some(isOpen)) return;
  if (!listed.some(isOpen)) {
    byId("link-find").value = "";
    list("check");
  }
  const open = listed.filter(isOpen);
  visit(open.find((row) => row.number > lastVisited) ?? open[0]);
}

export function showRows(linked) {
  [result, lastVisited] = [linked, 0];
  byId("link-find").value = "";
  list(VIEWS.find((name) => result?.rows.some((row) => viewOf(row) === name)));
}

export function onKey(event) {
  if (!result || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const row = result.rows[event.target.closest("#link-rows li")?.value - 1];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (row) lastVisited = row.number;
  if (event.key.toLowerCase() === "n") {
    goToNext();
  } else if (row && step) {
    event.preventDefault();
    visit(listed[listed.indexOf(row) + step]);
  } else if (row?.candidates.length && /^\d$/.test(event.key) && !event.repeat) {
    const choice = [NO_MATCH, ...row.candidates][event.key];
    if (choice) choose(row, choice);
    if (choice && choiceOf(row) && listed.some(isOpen)) goToNext();
  }
}

export function startRows(afterDecision) {
  onDecided = afterDecision;
  byId("link-next").addEventListener("click", goToNext);
  byId("link-find").addEventListener("input", afterPause(PAUSE_MS, () => list(view)));
}
