// Ties each board's controls to the address, and draws the view that the address holds.

const EXAMPLES_A_PAGE = 50;
const MOST_PRINTED = 2000;

class BoardView {
  constructor(board, number) {
    this.board = board;
    this.sections = [...document.querySelectorAll(`[data-board="${number}"]`)];
    [this.examplesSection] = this.sections.filter((section) => section.matches(".examples"));
    const valuesOf = (list) => [...list.options].map((option) => option.value);
    const choices = Object.fromEntries(this.all("select").map((list) => [list.name, valuesOf(list)]));
    this.address = new Address(number, choices);
    for (const section of this.sections) {
      section.addEventListener("input", (event) => this.onInput(event.target));
      section.addEventListener("change", () => this.address.endTyping());
      section.addEventListener("click", (event) => this.onClick(event));
    }
  }

  all(selector) {
    return this.sections.flatMap((section) => [...section.querySelectorAll(selector)]);
  }

  go(changes, options) {
    this.address.go(changes, options);
    drawAll();
  }

  onInput({ name, value }) {
    const changes = name === "texts" ? { texts: value, open: "" } : { [name]: value, page: "1" };
    this.go(changes, { isTyping: name === "find" });
  }

  onClick(event) {
    const { target } = event;
    if (target.matches("[data-turn]")) {
      this.go({ page: String(this.page + Number(target.dataset.turn)) });
      this.examplesSection.scrollIntoView();
    } else if (target.matches(".cut")) {
      this.toggle("open", target.closest(".card").dataset.row);
    } else if (target.matches(".unfold")) {
      this.toggle("unfolded", target.closest(".card").dataset.row);
    } else if (target.matches("a") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      this.address.follow(target.href);
      drawAll();
      this.examplesSection.scrollIntoView();
    }
  }

  // `list` names the rows whose long texts are open, or those whose steps are.
  toggle(list, row) {
    const opened = new Set(this.view[list].split(" ").filter(Boolean));
    if (!opened.delete(row)) opened.add(row);
    this.go({ [list]: [...opened].join(" ") });
    // The button that was pressed is gone, so the keyboard goes on from its example.
    this.examplesSection.querySelector(`[data-row="${row}"] .row`).focus({ preventScroll: opened.has(row) });
  }

  draw() {
    this.view = this.address.read();
    this.selection = new ExampleSelection(this.board, this.view);
    const pages = Math.ceil(this.selection.examples.length / EXAMPLES_A_PAGE);
    this.page = Math.max(1, Math.min(pages, Number.parseInt(this.view.page, 10) || 1));
    this.drawControls(pages);
    this.drawSummary();
    this.drawCards(this.firstOnPage, EXAMPLES_A_PAGE);
  }

  get firstOnPage() {
    return (this.page - 1) * EXAMPLES_A_PAGE;
  }

  drawControls(pages) {
    // Setting a value that is already there would break off the typing of Japanese.
    for (const control of this.all("select, input")) {
      if (control.value !== this.view[control.name]) control.value = this.view[control.name];
    }
    const { board, best, metric, baseline, isAgainstItself } = this.selection;
    const { is_unit: isUnit } = board.ranges[metric];
    const end = `${Number(best.toPrecision(6))}${isUnit ? "" : ", the best seen"}`;
    const onOwnScale = { short: `worse than ${end}`, full: isUnit ? `scored ${end}` : end };
    for (const option of this.all("[name=show] option")) {
      option.dataset.name ??= option.text;
      option.text = `${onOwnScale[option.value] ?? option.dataset.name} (${withCommas(this.selection.counts[option.value])})`;
    }
    const message = `${board.runs[baseline].name} is both the baseline and the run, so nothing is compared. To see what changed, choose another Run or Baseline.`;
    this.examplesSection.querySelector(".same-run").replaceChildren(isAgainstItself ? element("p", "note", message) : "");
    for (const button of this.all("[data-turn]")) {
      const page = this.page + Number(button.dataset.turn);
      button.disabled = page < 1 || page > pages;
    }
  }

  drawSummary() {
    for (const node of this.all("[data-baseline]")) node.hidden = node.dataset.baseline !== this.view.baseline;
    for (const node of this.all("[data-metric]")) node.hidden = node.dataset.metric !== this.view.metric;
    for (const link of this.all("[data-view]")) {
      const wanted = Object.fromEntries(new URLSearchParams(link.dataset.view));
      link.href = this.address.linkTo({ ...wanted, find: "", page: "1" });
    }
  }

  drawCards(first, most) {
    const { examples } = this.selection;
    const opened = this.view.open.split(" ");
    const unfolded = this.view.unfolded.split(" ");
    const cards = examples.slice(first, first + most).map((example) =>
      cardNode(this.selection, example, {
        link: this.address.linkTo({ find: `#${example.row}`, show: "all", page: "1" }),
        isOpened: opened.includes(String(example.row)),
        isUnfolded: unfolded.includes(String(example.row)),
        showsSteps: this.view.steps === "shown",
        showsWholeTexts: this.view.texts === "whole",
      }),
    );
    this.examplesSection.querySelector(".cards").replaceChildren(...cards);
    const [from, to, all] = [first + 1, first + cards.length, examples.length].map(withCommas);
    for (const count of this.all(".count")) {
      count.textContent = cards.length ? `${from}–${to} of ${all}` : "No example matches.";
    }
  }

  // Paper has no pager, so it gets every example of the view, and says in words what the view is.
  drawForPrint() {
    const fits = this.selection.examples.length <= MOST_PRINTED;
    this.drawCards(fits ? 0 : this.firstOnPage, MOST_PRINTED);
    const settings = [...this.examplesSection.querySelectorAll("label:not([hidden])")].flatMap((label) => {
      const value = label.control.selectedOptions?.[0].text ?? label.control.value;
      return value ? [`${label.firstChild.textContent}: ${value}.`] : [];
    });
    if (!fits) settings.push(`Only ${withCommas(MOST_PRINTED)} examples print at once, from the page that is open.`);
    this.examplesSection.querySelector(".on-paper").textContent = settings.join(" ");
  }
}

const boards = JSON.parse(document.getElementById("data").textContent);
const boardViews = boards.map((board, position) => new BoardView(board, position + 1));

function drawAll() {
  for (const boardView of boardViews) boardView.draw();
}

drawAll();
addEventListener("popstate", drawAll);
addEventListener("beforeprint", () => boardViews.forEach((boardView) => boardView.drawForPrint()));
addEventListener("afterprint", drawAll);

// A link to a view opens at its examples. After a reload or Back, the browser keeps the place.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  boardViews.find(({ address }) => !address.isDefault())?.examplesSection.scrollIntoView();
}
