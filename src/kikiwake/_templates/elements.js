"use strict";

// Strings become text nodes, so nothing that a user or a model wrote is ever parsed as HTML.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// The query's mora above the word's, with the cost as a number too, since colour alone excludes.
function alignment(steps) {
  const columns = steps.map(({ query, word, cost, grade }) =>
    element(
      "span",
      `step ${grade}`,
      element("small", "", query ?? "∅"),
      element("b", "", word ?? "∅"),
      element("small", "", cost ? cost.toFixed(1) : "\u00a0"),
    ),
  );
  const node = element("span", "alignment", ...columns);
  const spoken = steps.map((s) => (s.cost ? `${s.query ?? "+"}→${s.word ?? "×"}` : s.word));
  node.lang = "ja";
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", spoken.join(" "));
  return node;
}
