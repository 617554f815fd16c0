/** The commonest words and phrases. */

/** @import { Summary, Term } from "../corpus.js" */
/** @import { View } from "../frame/router.js" */
import { barChart } from "../parts/bars.js";
import { element } from "../parts/elements.js";
import { guide, heading } from "../parts/layout.js";
import { termLink } from "../parts/links.js";
import { number } from "../parts/wording.js";

/**
 * @param {Summary} summary
 * @param {"Word" | "Phrase"} kind
 * @param {Term[]} terms
 */
export function termChart(summary, kind, terms) {
  const rows = terms.map((term) => ({
    name: termLink(summary, term),
    value: term.count,
    numbers: [number(term.count), number(term.documents)],
  }));
  return [
    guide(
      `A bar shows how often a ${kind.toLowerCase()} is used.`,
      summary.texts !== "none" && " Choose one to read it in context.",
    ),
    element("div", { class: "narrow" }, barChart([kind, "Uses", "Documents"], rows)),
  ];
}

/** @type {View} */
export function wordsView({ summary }) {
  return { content: [heading("Commonest words"), termChart(summary, "Word", summary.words)] };
}

/** @type {View} */
export function phrasesView({ summary }) {
  return { content: [heading("Commonest phrases"), termChart(summary, "Phrase", summary.phrases)] };
}
