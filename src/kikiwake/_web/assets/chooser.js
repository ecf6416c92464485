// The choices for one stretch of a line: its word, its cuts and its reading.
import { say } from "./language.js";
import { overlap } from "./locks.js";
import { alignmentOf, button, percent } from "./widgets.js";

const inJapanese = { lang: "ja" };

function ownWordForm(line, { start, end }, actions) {
  const [word, reading] = ["word", "reading"].map((name) => {
    const input = element("input", "");
    Object.assign(input, { id: `own-${name}`, lang: "ja", placeholder: say.lyrics.own[name], autocomplete: "off" });
    input.setAttribute("aria-label", say.lyrics.own[name]);
    return input;
  });
  const form = element("form", "row", word, reading, element("button", "", say.lyrics.own.use));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (word.value.trim()) actions.lockOwn(line, { word: word.value.trim(), reading: reading.value.trim() || null, start, end });
  });
  return form;
}

function section(title, offers) {
  return offers.length ? [element("h3", "", title), element("div", "offers", ...offers)] : [];
}

function cutsOf(line, parts, part, hasSlashes, actions) {
  const cuts = parts.map(({ start }) => start);
  const morae = line.morae.slice(part.start, part.end).flatMap((mora, offset) => {
    const at = part.start + offset;
    if (!offset || mora === "ー") return mora;
    const label = say.lyrics.split(line.morae.slice(part.start, at).join(""), line.morae.slice(at, part.end).join(""));
    const split = () => actions.mark(line, { cuts: [...cuts, at] }, [part]);
    return [button("/", split, { id: `split-${at}`, "aria-label": label, title: label }), mora];
  });
  const joins = [[-1, part.start, "joinPrevious"], [1, part.end, "joinNext"]].flatMap(([step, cut, name]) => {
    const other = parts[parts.indexOf(part) + step];
    if (!other || other.reason === "unreadable") return [];
    return button(say.lyrics[name], () => actions.mark(line, { cuts: cuts.filter((at) => at !== cut) }, [part, other]), { id: name });
  });
  const free = hasSlashes ? [button(say.lyrics.cutFreely, () => actions.mark(line, { cuts: null }, []), { id: "cut-freely" })] : [];
  return [element("span", "morae", ...morae), ...joins, ...free];
}

function readingsOf(line, part, actions) {
  return line.other_readings.flatMap((other, at) => {
    if (!overlap(other, part)) return [];
    const label = [element("b", "", other.reading), element("small", "", other.text)];
    return button(label, () => actions.mark(line, { other_reading: at }, [other]), { ...inJapanese, id: `reading-${at}` });
  });
}

export function chooserOf(line, parts, part, hasSlashes, actions) {
  const chooser = element("div", "chooser", element("div", "bad"));
  if (part.word) {
    const toggle = () => (part.locked ? actions.unlock(line, part) : actions.lock(line, [part]));
    const lock = button(part.locked ? say.lyrics.unlock : say.lyrics.lock, toggle, { id: "lock-word" });
    const ban = button(say.lyrics.ban, () => actions.ban(part), { id: "ban-word" });
    const alternatives = part.alternatives.map((other, at) => {
      const note = element("small", "", `${other.reading} ${percent(other.similarity)}`);
      const attributes = { ...inJapanese, id: `alternative-${at}`, title: Object.values(other.fields).join(" · ") };
      return button([element("b", "", other.word), note], () => actions.lock(line, [other]), attributes);
    });
    chooser.append(
      element("div", "row", alignmentOf(part.alignment), lock, ban),
      element("div", "soft", [say.lyrics.alike(percent(part.similarity)), ...Object.values(part.fields)].filter(Boolean).join(" · ")),
      ...section(say.lyrics.alternatives(part.text.trim()), alternatives),
    );
  }
  const versions = line.versions.slice(1).map((version, at) =>
    button(version.parody, () => actions.lock(line, version.words), { ...inJapanese, id: `version-${at}` }),
  );
  chooser.append(
    ownWordForm(line, part, actions),
    ...section(say.lyrics.cuts, cutsOf(line, parts, part, hasSlashes, actions)),
    ...section(say.lyrics.readings, readingsOf(line, part, actions)),
    ...section(say.lyrics.versions, versions),
  );
  return chooser;
}
