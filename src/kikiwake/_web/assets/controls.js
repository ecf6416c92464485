// The menus of a mode. They show its settings, which are URLSearchParams named as the API names them.
import { filtersOf, listNames, offer, plainName } from "./catalog.js";
import { defaults } from "./defaults.js";
import { say } from "./language.js";

const TRUE = /^(1|t|true|y|yes|on)$/i;
// The server matches a filter in any letter case and width.
const folded = (text) => text.normalize("NFKC").trim().toLowerCase();
const columnKey = (name) => folded(name).replace(/[\s_-]+/g, "_");
const named = (name) => [name, Object.hasOwn(say.names, name) ? say.names[name] : plainName(name)];

function parse(condition) {
  const sign = [..."=＝~～〜"].find((one) => condition.includes(one)) ?? "=";
  const [column, ...rest] = condition.split(sign);
  return { condition, column, value: rest.join(sign), isPart: !"=＝".includes(sign) };
}

export class Controls {
  // `onChange` gets the new settings.
  constructor(mode, settings, onChange) {
    Object.assign(this, { mode, settings, onChange });
  }

  // A value that is not among the choices, as an address may hold, is shown as one more.
  menu(name, label, choices, fallback = "") {
    const value = this.settings.get(name) || fallback;
    const all = choices.some(([one]) => one === value) ? choices : [...choices, named(value)];
    return this.#select(name, label, all, value, (chosen) => this.#set(name, [chosen]));
  }

  checkbox(name, label, fallback = defaults[this.mode][name]) {
    const box = element("input", "");
    Object.assign(box, { type: "checkbox", id: `${this.mode}-${name}`, checked: TRUE.test(this.settings.get(name) ?? fallback) });
    box.addEventListener("change", () => this.#set(name, box.checked === fallback ? [] : [String(box.checked)]));
    return element("label", "check", box, label);
  }

  list(label, fallback, names = listNames()) {
    return this.menu("list", label, names.map(named), fallback);
  }

  profile(fallback = offer.profiles[0]) {
    return this.menu("profile", say.profile, offer.profiles.map(named), fallback);
  }

  familiarity() {
    return this.menu("familiarity", say.familiarity, say.familiarities);
  }

  // A menu for each column on offer, and for any other that the settings name.
  filters(list) {
    const conditions = this.settings.getAll("where").filter(Boolean).map(parse);
    const columns = new Map(Object.entries(filtersOf(list)).map((pair) => [columnKey(pair[0]), pair]));
    for (const { column } of conditions) {
      if (!columns.has(columnKey(column))) columns.set(columnKey(column), [column, []]);
    }
    return [...columns].map(([key, [column, values]], number) => {
      const own = conditions.filter((one) => columnKey(one.column) === key);
      const others = conditions.filter((one) => !own.includes(one)).map((one) => one.condition);
      const choices = [["", say.any], ...values.map((value) => [`${column}=${value}`, value || say.blank])];
      const spelled = (one) => values.find((value) => folded(value) === folded(one.value)) ?? one.value;
      const chosen = own.map((one) => (one.isPart ? one.condition : `${column}=${spelled(one)}`)).join("\n");
      if (!choices.some(([value]) => value === chosen)) {
        choices.push([chosen, own.map((one) => (one.isPart ? `…${one.value}…` : spelled(one) || say.blank)).join(" / ")]);
      }
      const choose = (value) => value !== chosen && this.#set("where", [...others, value]);
      return this.#select(`where-${number}`, column, choices, chosen, choose);
    });
  }

  #select(name, label, choices, value, choose) {
    const select = element("select", "", ...choices.map(([one, text]) => new Option(text, one)));
    Object.assign(select, { id: `${this.mode}-${name}`, value });
    select.addEventListener("change", () => choose(select.value));
    return element("label", "", label, select);
  }

  #set(name, values) {
    this.onChange(withSetting(this.settings, name, values));
  }
}

export function withSetting(settings, name, values) {
  const next = new URLSearchParams(settings);
  next.delete(name);
  for (const value of values.filter(Boolean)) next.append(name, value);
  if (name === "list") {
    // These name the columns of the list before.
    next.delete("where");
    if (!["word", "reading"].includes(next.get("unique"))) next.delete("unique");
  }
  return next;
}

// The settings as fields of a JSON request.
export function asFields(settings) {
  return { ...Object.fromEntries(settings), where: settings.getAll("where") };
}
