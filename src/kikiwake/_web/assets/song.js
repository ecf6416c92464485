// Draws a parody: each word under the stretch that it stands for.
import { chooserOf } from "./chooser.js";
import { say } from "./language.js";
import { isTimed } from "./song-file.js";
import { button, byId } from "./widgets.js";

const CLOSE = 0.8;
const LOOSE = 0.6;
const inJapanese = { lang: "ja" };

// What cannot be read has no morae, so it comes before the word that starts where it does.
const partsOf = (line) => [...line.words, ...line.gaps].sort((a, b) => a.start - b.start || a.end - b.end);

function partOf(line, part, isOpen, actions) {
  const original = element("span", "soft", part.text);
  if (part.reason === "unreadable") {
    return element("span", "part gap", original, element("b", "", part.text), element("small", "", say.lyrics.unreadable));
  }
  const note = part.word ? part.reading + (part.locked ? ` · ${say.lyrics.locked}` : "") : say.lyrics.noFit;
  const content = [original, element("b", "", part.word ?? part.text), element("small", "", note)];
  const attributes = { ...inJapanese, id: `part-${line.number}-${part.start}`, "aria-expanded": isOpen };
  const node = button(content, () => actions.choose(line, isOpen ? null : part), attributes);
  const grade = part.similarity >= CLOSE ? "close" : part.similarity >= LOOSE ? "loose" : "distant";
  node.className = `part ${part.word ? grade : "gap"} ${part.locked ? "locked" : ""}`;
  return node;
}

export function drawSong(song, chosen, actions) {
  const nodes = song.lines.flatMap((line) => {
    if (isTimed(song) && !line.text.trim()) return [];
    const parts = partsOf(line);
    const time = line.time ? [element("span", "time", line.time)] : [];
    if (!parts.length) return element("div", line.text.trim() ? "line soft" : "verse-break", ...time, line.text);
    // After a ban the line may be cut elsewhere, so the word that now covers the mora is taken.
    const mora = chosen?.line === line.number ? Math.min(chosen.start, line.morae.length - 1) : -1;
    const open = parts.find(({ start, end }) => start <= mora && mora < end);
    const row = element("div", "line", ...time, ...parts.map((part) => partOf(line, part, part === open, actions)));
    if (!open) return row;
    // A repeat follows the slashes of its chorus line.
    const hasSlashes = song.lines.some(({ reading, text }) => reading === line.reading && /[/／]/.test(text));
    return [row, chooserOf(line, parts, open, hasSlashes, actions)];
  });
  byId("song").replaceChildren(...nodes);
}

// The word comes last, so that it stays in view if there is no room for both.
export function revealChosen() {
  for (const selector of [".chooser", ".part[aria-expanded=true]"]) document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
}
