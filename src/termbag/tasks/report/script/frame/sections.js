/** The list of the report's sections. One with nothing to say is left out. */

/** @import { Summary } from "../corpus.js" */
import { element, fill, landmark } from "../parts/elements.js";
import { link } from "../parts/links.js";

/** @type {Record<string, string>} */
const PARENTS = { document: "documents", pair: "duplicates" };

/** @param {Summary} summary */
function sectionsOf(summary) {
  const sections = [
    { view: "overview", name: "Overview", exists: true },
    { view: "words", name: "Words", exists: summary.words.length > 0 },
    { view: "phrases", name: "Phrases", exists: summary.phrases.length > 0 },
    { view: "topics", name: "Topics", exists: summary.topics.length > 0 },
    { view: "groups", name: "Groups", exists: summary.groups.length > 0 },
    { view: "time", name: "Over time", exists: summary.dates !== null },
    { view: "duplicates", name: "Near-duplicates", exists: summary.duplicates.documents > 0 },
    { view: "documents", name: "Documents", exists: summary.texts !== "none" },
  ];
  return sections.filter((section) => section.exists);
}

/** @param {string} view */
function sectionOf(view) {
  return PARENTS[view] ?? view;
}

/**
 * @param {Summary} summary
 * @param {string} view
 */
export function hasView(summary, view) {
  return sectionsOf(summary).some((section) => section.view === sectionOf(view));
}

/**
 * @param {Summary} summary
 * @param {string} current The view on the screen.
 */
export function showSections(summary, current) {
  const items = sectionsOf(summary).map(({ view, name }) => {
    const made = link({ view }, name);
    if (view === sectionOf(current)) made.setAttribute("aria-current", "page");
    return element("li", {}, made);
  });
  fill(landmark("sections"), element("ul", {}, items));
}
