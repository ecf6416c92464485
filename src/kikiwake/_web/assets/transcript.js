// Draws a transcript with its matches in place, each with the buttons that decide it.
import { language, say } from "./language.js";
import { button, byId, keepingFocus, percent } from "./widgets.js";

// The number and the times of a subtitle's cue. They are dimmed, so that the speech stands out.
const CUE_HEADING = /^((?:\d+\n)?[\d:.,]+ --> .*)/m;
const JSON_START = /^\s*(\{|\[\s*\{)/;

let drawn;
let nodes = [];

function matchOf(match, at, press) {
  const spoken = match.text.replace(/[\r\n]+/g, "↵");
  const buttons = [["accepted", "✓", say.text.accept], ["rejected", "✕", say.text.reject], ["more", "…", say.text.more]].map(([action, sign, label]) => {
    const name = label(spoken, match.word);
    return button(sign, () => press(at, action), { id: `${action}-${at}`, "aria-label": name, title: name });
  });
  const term = element("ins", "", match.word);
  term.title = [match.reading, ...Object.values(match.fields ?? {})].filter(Boolean).join(" · ");
  const doubt = match.doubt ? element("small", "doubt", say.text.doubts[match.doubt] ?? match.doubt) : "";
  const confidence = match.confidence === undefined ? "" : element("small", "", percent(match.confidence));
  return element("span", "", element("del", "", spoken), term, doubt, element("span", "verdicts", confidence, ...buttons));
}

// No one can judge a match among \u escapes, so those of JSON are shown as their characters.
function shown(piece, isJson) {
  if (isJson) return [piece.replace(/\\\\|\\u([\da-f]{4})/gi, (all, code) => (code ? String.fromCharCode(parseInt(code, 16)) : all))];
  return piece.split(CUE_HEADING).map((part, at) => (at % 2 ? element("span", "cue", part) : part));
}

// A verdict only restyles its match, so that a long transcript is not laid out again for each.
export function drawTranscript(text, matches, press) {
  const layout = [language, text, ...matches.map(({ start, end, word, confidence, doubt }) => [start, end, word, confidence, doubt])].join("\n");
  if (layout !== drawn) {
    drawn = layout;
    const between = (at) => shown(text.slice(matches[at - 1]?.end ?? 0, matches[at]?.start), JSON_START.test(text));
    keepingFocus(() => {
      nodes = matches.map((match, at) => matchOf(match, at, press));
      byId("transcript").replaceChildren(...between(0), ...nodes.flatMap((node, at) => [node, ...between(at + 1)]));
    }, () => nodes.at(-1)?.querySelector("button") ?? byId("text-undo"));
  }
  matches.forEach(({ verdict }, at) => {
    if (nodes[at].className === `match ${verdict}`) return;
    nodes[at].className = `match ${verdict}`;
    for (const one of ["accepted", "rejected"]) byId(`${one}-${at}`).setAttribute("aria-pressed", one === verdict);
  });
}

export const focusedNumber = () => nodes.findIndex((node) => node.contains(document.activeElement));

export function focusMatch(at) {
  nodes[at]?.querySelector("button").focus({ preventScroll: true });
  nodes[at]?.scrollIntoView({ block: "center" });
}
