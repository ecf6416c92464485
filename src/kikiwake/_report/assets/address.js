// The address is the only place where a view is kept, so a link, a reload and Back all restore it.
// A view is an object of strings, such as { show: "worse", page: "2" }.

class Address {
  // `choices` holds the values that each list offers, and the first of them is its default.
  constructor(boardNumber, choices) {
    this.prefix = boardNumber > 1 ? `${boardNumber}.` : "";
    this.choices = choices;
    this.defaults = { find: "", page: "1", open: "", unfolded: "" };
    for (const [name, values] of Object.entries(choices)) this.defaults[name] = values[0];
  }

  // A value that this report does not offer, as from an older link, gives way to the default.
  read() {
    const given = new URLSearchParams(location.hash.slice(1));
    const view = { ...this.defaults };
    for (const name of Object.keys(view)) {
      const value = given.get(this.prefix + name);
      const isOffered = this.choices[name]?.includes(value) ?? true;
      if (value !== null && isOffered) view[name] = value;
    }
    return view;
  }

  isDefault() {
    return Object.entries(this.read()).every(([name, value]) => value === this.defaults[name]);
  }

  // The present address with these changes. The other boards' views stay as they are.
  linkTo(changes) {
    const given = new URLSearchParams(location.hash.slice(1));
    for (const [name, value] of Object.entries(changes)) {
      if (value === this.defaults[name]) given.delete(this.prefix + name);
      else given.set(this.prefix + name, value);
    }
    return `#${given}`;
  }

  // Typing a word makes one step in the browser's history, not one for each letter.
  go(changes, { isTyping = false } = {}) {
    const state = { isTyping };
    if (isTyping && history.state?.isTyping) history.replaceState(state, "", this.linkTo(changes));
    else history.pushState(state, "", this.linkTo(changes));
  }

  endTyping() {
    history.replaceState({ isTyping: false }, "");
  }

  follow(link) {
    if (link !== location.href) history.pushState({ isTyping: false }, "", link);
  }
}
