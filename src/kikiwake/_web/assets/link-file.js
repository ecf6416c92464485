// One of the two files of the Link mode: its box on the page, and how it is read.
import { discard, upload } from "./catalog.js";
import { Problem, requireSmall } from "./client.js";
import { Controls } from "./controls.js";
import { say } from "./language.js";
import { howToRead, notesOn } from "./own-lists.js";
import { Status } from "./status.js";
import { button, byId, keepingFocus, onFileChosen, onFileDropped } from "./widgets.js";

const NO_SUCH_COLUMN = "9999";
const NAMES_SHOWN = 2;

export class LinkFile {
  file = null; // Its name and bytes, which are kept in case the server drops the list.
  list = null; // What the server read from it.
  same = "";
  #problem = null;
  #columns = [];
  #chosen = {}; // The columns that the user chose for `word` and `reading`. The server finds the rest.

  // `onChange` gets "file" for a new file, "same" for a new column that must be the same, or nothing.
  constructor(letter, onChange) {
    Object.assign(this, { id: `link-${letter}`, onChange });
    const parts = byId("link-file").content.cloneNode(true);
    for (const part of parts.querySelectorAll("[id]")) part.id = `${this.id}-${part.id}`;
    byId(this.id).append(parts);
    this.status = new Status(this.#part("status"), this.#part("columns"));
    onFileChosen(this.#part("open"), this.#part("file"), (file) => this.open(file));
    onFileDropped(byId(this.id), (file) => this.open(file));
    this.#part("how").addEventListener("change", () => this.#readAfresh());
  }

  #part(name) {
    return byId(`${this.id}-${name}`);
  }

  // `options` say how a list of the reader's own was read.
  open(file, options = {}) {
    this.file = { name: file.name, source: file };
    this.#setHow(options);
    this.#readAfresh("file", { word: options.word_column?.split("+"), reading: options.reading_column?.split("+") });
  }

  // What a reload needs, or null if there is no file.
  get stored() {
    if (!this.file?.bytes) return null;
    return { name: this.file.name, bytes: this.file.bytes, how: howToRead(this.#part("how")), chosen: this.#chosen, same: this.same };
  }

  restore(stored) {
    const { name, bytes, how = {}, chosen = {}, same = "" } = stored ?? {};
    this.file = stored && { name, bytes, source: new Blob([bytes]) };
    [this.#chosen, this.#columns, this.same] = [chosen, [], same];
    this.#setHow(how);
    this.#read();
  }

  #setHow(options) {
    for (const field of this.#part("how").elements) field.value = options[field.name] ?? "";
  }

  get otherColumns() {
    const { summary, sample } = this.list?.read ?? {};
    return summary?.columns.filter((name) => Object.hasOwn(sample[0].fields, name)) ?? [];
  }

  async sendAgain(waiting) {
    const { list } = this;
    list.read = (await upload(list, waiting)).read;
  }

  #readAfresh(what, chosen = {}) {
    [this.#chosen, this.#columns] = [chosen, []];
    this.#read(what);
  }

  async #read(what) {
    if (this.list) discard(this.list);
    this.list = this.#problem = null;
    this.status.cancel();
    this.onChange(what);
    if (!this.file) return;
    const outcome = await this.status.follow((waiting) => this.#upload(waiting));
    if (!outcome) return;
    [this.list, this.#problem] = [outcome.answer ?? null, outcome.problem];
    this.#columns = this.list?.read.summary.columns ?? this.#problem.columns ?? this.#columns;
    if (this.list && !this.otherColumns.includes(this.same)) this.same = "";
    this.onChange();
  }

  async #upload(waiting) {
    const { file } = this;
    requireSmall(file.source);
    file.bytes ??= await file.source.arrayBuffer().catch(() => Promise.reject(new Problem({ code: "not_opened" })));
    const send = (columns) => upload({ ...file, options: { ...howToRead(this.#part("how")), ...columns } }, waiting);
    const { word = [], reading } = this.#chosen;
    try {
      return await send({ word_column: word.join("+"), reading_column: reading?.length === 0 ? "0" : reading?.join("+") ?? "" });
    } catch (problem) {
      // Not every refusal names the columns to choose from, but that of an unknown column does.
      const known = (other) => (other.code === "unknown_column" ? other.details.known : []);
      if (!this.#columns.length) problem.columns = await send({ word_column: NO_SUCH_COLUMN }).then(discard, known);
      throw problem;
    }
  }

  #columnsOf(role) {
    // To choose no column is a choice for the readings, but the names must come from somewhere.
    const isChosen = role === "word" ? this.#chosen.word?.length : this.#chosen.reading;
    // A column that was given by its number is shown by the name that the server found for it.
    if (isChosen && this.#chosen[role].every((name) => this.#columns.includes(name))) return this.#chosen[role];
    const joined = this.list?.read.summary.roles[role];
    if (!joined) return role === "word" && this.list ? this.#columns.slice(0, 1) : [];
    return this.#columns.includes(joined) ? [joined] : joined.split("+");
  }

  #menusOf(role, none) {
    const [first = "", second = ""] = this.#columnsOf(role);
    const controls = new Controls(`${this.id}-${role}`, new URLSearchParams({ first, second }), (next) => {
      const columns = next.get("first") ? [...new Set([next.get("first"), next.get("second")])].filter(Boolean) : [];
      this.#chosen = { ...this.#chosen, word: this.#columnsOf("word"), [role]: columns };
      this.#read();
    });
    const choices = this.#columns.map((name) => [name, name]);
    const menus = [
      controls.menu("first", say.link.columns[role], role === "word" && first ? choices : [["", none], ...choices]),
      controls.menu("second", say.link.joined[role], [["", say.link.none], ...choices.filter(([name]) => name !== first)]),
    ];
    menus[1].control.disabled = !first;
    return menus;
  }

  #sameMenu() {
    const controls = new Controls(this.id, new URLSearchParams({ same: this.same }), (next) => {
      this.same = next.get("same") ?? "";
      this.onChange("same");
    });
    return controls.menu("same", say.link.same, [["", say.link.none], ...this.otherColumns.map((name) => [name, name])]);
  }

  #drawStatus() {
    const { code } = this.#problem ?? {};
    if (code === "unclear_column") return this.status.show(this.file.name, element("p", "bad", say.link.unclear[this.#problem.details.role]));
    if (code) return this.status.refuse(this.#problem, button(say.retry, () => this.#read()));
    if (!this.list) return this.status.show(this.file?.name ?? say.link.drop);
    const { summary, sample } = this.list.read;
    // A row that cannot be read stays in the result, so it is not called skipped.
    const { "cannot be read": unread = [], ...skipped } = summary.skipped;
    const notes = notesOn({ ...summary, skipped }, ["unused_readings"]);
    const unused = summary.warning_codes.find(({ code }) => code === "unused_readings");
    if (unused) notes.push(say.link.unusedReadings(unused.details.name));
    if (unread.length) notes.push(say.link.unread(unread.length));
    const names = sample.slice(0, NAMES_SHOWN).map(({ word }) => word);
    this.status.show(say.link.file(this.file.name, summary.rows + unread.length, names), ...notes.map((note) => element("p", "bad", note)));
  }

  draw() {
    const menus = () => [...this.#menusOf("word", say.link.choose), ...this.#menusOf("reading", say.link.none), this.#sameMenu()];
    keepingFocus(() => this.#part("columns").replaceChildren(...(this.#columns.length ? menus() : [])));
    this.#part("more").hidden = !this.file;
    this.#drawStatus();
  }
}
