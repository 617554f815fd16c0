/** How many documents of the whole corpus a selection has, for a page that does not hold them. */

import { FACETS } from "./documents.js";
import { PLAIN } from "./matching.js";

/** @typedef {import("../corpus.js").Selection} Selection */
/** @typedef {import("../corpus.js").Summary} Summary */

/**
 * Null if neither the summary nor the dictionary tells.
 * @param {Summary} summary
 * @param {import("./dictionary.js").Dictionary} dictionary
 * @param {Selection} selection
 * @param {import("./query.js").Query | null} query
 * @returns {number | null}
 */
export function knownTotal(summary, dictionary, selection, query) {
  const facets = FACETS.filter((facet) => selection[facet] !== undefined).join();
  if (!query) return sizeOf(summary, selection, facets) ?? null;
  const { topic = -1, group = -1 } = selection;
  /** @param {{ query: string }} term */
  const isAsked = (term) => term.query === selection.query;
  if (facets === "group") return summary.groups[group]?.keywords.find(isAsked)?.inside ?? null;
  if (facets === "topic") return summary.topics[topic]?.words.find(isAsked)?.inside ?? null;
  if (facets) return null;
  const terms = [
    summary.words,
    summary.phrases,
    ...summary.topics.map(({ words }) => words),
    ...summary.groups.map(({ keywords }) => keywords),
  ];
  return terms.flat().find(isAsked)?.documents ?? documentsOfWord(dictionary, query);
}

/**
 * @param {Summary} summary
 * @param {Selection} selection
 * @param {string} facets The names of those that it has.
 */
function sizeOf(summary, { topic = -1, group = -1, period = -1, duplicates = -1 }, facets) {
  const inPeriod = summary.dates?.periods[period];
  switch (facets) {
    case "":
      return summary.facts.documents;
    case "topic":
      return topic < 0 ? summary.unassigned : summary.topics[topic]?.documents;
    case "group":
      return summary.groups[group]?.documents;
    case "period":
      return period < 0 ? summary.dates?.undated : inPeriod?.documents;
    case "topic,period":
      return inPeriod?.topics[topic];
    case "duplicates":
      return summary.duplicates.sizes[duplicates];
    default:
      return undefined;
  }
}

/**
 * @param {import("./dictionary.js").Dictionary} dictionary
 * @param {import("./query.js").Query} query
 */
function documentsOfWord(dictionary, { patterns, unknown }) {
  if (unknown.length || patterns.length !== 1) return null;
  const [{ stems, role }] = patterns;
  const isCounted = stems.length === 1 && (role === PLAIN || dictionary.isDropped[stems[0]]);
  return isCounted ? dictionary.documents[stems[0]] : null;
}
