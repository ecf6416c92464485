// Which examples a view shows, and in what order. Runs and metrics are known by their positions.

class ExampleSelection {
  constructor(board, view) {
    const positionOf = (number) => board.runs.findIndex((run) => String(run.number) === number);
    this.board = board;
    this.query = parseQuery(view.find);
    this.metric = board.metrics.indexOf(view.metric);
    this.baseline = positionOf(view.baseline);
    // The filters look at the chosen runs. The baseline is always shown beside them.
    this.chosen = view.run === "all" ? [...board.runs.keys()] : [positionOf(view.run)];
    this.shown = [...new Set([this.baseline, ...this.chosen])];
    this.isAgainstItself = board.runs.length > 1 && this.shown.length === 1;
    // A metric's full marks are unknown, so the filters go by the better end of its range.
    const { lowest, highest } = board.ranges[this.metric];
    this.best = board.lowerIsBetter[this.metric] ? lowest : highest;

    const found = board.examples.filter((example) => isFound(board, this.query, example, this.shown));
    const facts = found.map((example) => this.factsOf(example));
    this.counts = {};
    for (const [name, keeps] of Object.entries(FILTERS)) this.counts[name] = facts.filter(keeps).length;
    this.examples = this.sorted(facts.filter(FILTERS[view.show]), ORDERS[view.order]);
  }

  // The run's score minus the baseline's, by the rule of `kikiwake compare`. It is 0 where they
  // differ only by rounding, and null where either has no score.
  change(example, run, metric) {
    const before = example.results[this.baseline]?.scores[metric] ?? null;
    const after = example.results[run]?.scores[metric] ?? null;
    return before === null || after === null ? null : this.difference(before, after);
  }

  difference(before, after) {
    const { relative, absolute } = this.board.tolerance;
    const rounding = Math.max(relative * Math.max(Math.abs(before), Math.abs(after)), absolute);
    return Math.abs(after - before) <= rounding ? 0 : after - before;
  }

  // The change, with its sign turned for a metric in which lower is better.
  gain(example, run, metric) {
    const change = this.change(example, run, metric);
    return change && this.board.lowerIsBetter[metric] ? -change : change;
  }

  factsOf(example) {
    const others = this.chosen.filter((run) => run !== this.baseline);
    const results = this.chosen.map((run) => example.results[run]);
    const metricName = this.board.metrics[this.metric];
    const hasFailed = ({ error, unscored = {} }) => error || Object.hasOwn(unscored, metricName);
    const isKnown = (value) => value !== null;
    const changes = others.map((run) => this.gain(example, run, this.metric));
    return {
      example,
      isBest: (score) => this.difference(this.best, score) === 0,
      changes: changes.filter(isKnown),
      isUnpaired: changes.includes(null),
      scores: results.map((result) => result?.scores[this.metric] ?? null).filter(isKnown),
      hasError: results.some((result) => result?.answers.some(({ error }) => error)),
      hasFailure: results.some((result) => result?.answers.some(hasFailed)),
      // The verdicts of a head to head, one for each repeat.
      verdicts: results[0]?.answers.map((answer) => (answer.scores ?? results[0].scores)[this.metric]) ?? [],
    };
  }

  // The row that Find names by its number comes first. Ties stay in the order of the rows.
  sorted(facts, keyOf) {
    const keyed = facts.map((fact) => ({
      example: fact.example,
      key: fact.example.row === this.query.row ? -Infinity : keyOf(fact),
    }));
    keyed.sort((a, b) => (a.key === b.key ? 0 : a.key - b.key));
    return keyed.map(({ example }) => example);
  }
}

const FILTERS = {
  all: () => true,
  worse: ({ changes }) => changes.some((change) => change < 0),
  better: ({ changes }) => changes.some((change) => change > 0),
  changed: ({ changes }) => changes.some((change) => change !== 0),
  unpaired: ({ isUnpaired }) => isUnpaired,
  short: ({ scores, isBest, hasError }) => hasError || !scores.every(isBest),
  full: ({ scores, isBest, hasError }) => !hasError && scores.length > 0 && scores.every(isBest),
  lost: ({ verdicts }) => verdicts.includes(0),
  tied: ({ verdicts }) => verdicts.includes(0.5),
  won: ({ verdicts }) => verdicts.includes(1),
  failed: ({ hasFailure }) => hasFailure,
};

// The smallest key comes first. With no numbers to take, each key is Infinity and comes last.
const ORDERS = {
  loss: ({ changes }) => Math.min(...changes),
  gain: ({ changes }) => -Math.max(...changes),
  row: ({ example }) => example.row,
  lowest: ({ scores }) => Math.min(...scores),
  highest: ({ scores }) => -Math.max(...scores),
};
