// A mode's status line, and the one request whose answer it is waiting for.
import { Problem } from "./client.js";
import { describe, say } from "./language.js";

const SLOW_MS = 700;

export class Status {
  #request;

  constructor(line, results) {
    this.line = line;
    this.results = results;
  }

  show(...content) {
    this.line.replaceChildren(...content);
    this.line.classList.remove("bad");
  }

  refuse(problem, ...mends) {
    this.show(describe(problem), ...mends);
    this.line.classList.add("bad");
  }

  cancel() {
    this.#request?.abort();
    this.results.setAttribute("aria-busy", "false");
  }

  // Gives {answer} or {problem}, or null if a later request took this one's place.
  async follow(ask, whileSlow = say.waiting) {
    this.cancel();
    const { signal } = (this.#request = new AbortController());
    const slow = setTimeout(() => signal.aborted || this.show(whileSlow), SLOW_MS);
    const onBusy = () => {
      clearTimeout(slow);
      this.show(say.busy);
    };
    this.results.setAttribute("aria-busy", "true");
    let outcome;
    try {
      outcome = { answer: await ask({ signal, onBusy }) };
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      outcome = { problem };
    } finally {
      clearTimeout(slow);
    }
    if (signal.aborted) return null;
    this.results.setAttribute("aria-busy", "false");
    return outcome;
  }
}
