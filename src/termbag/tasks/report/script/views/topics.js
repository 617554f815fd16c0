/** The topics, each with its words. */

/** @import { Summary } from "../corpus.js" */
/** @import { View } from "../frame/router.js" */
import { meter } from "../parts/bars.js";
import { element } from "../parts/elements.js";
import { card, chips, guide, heading } from "../parts/layout.js";
import { documentsLink, termLink } from "../parts/links.js";
import { counted, share } from "../parts/wording.js";

/**
 * @param {"h2" | "h3"} level
 * @param {Summary} summary
 * @param {number} [most] How many topics to show.
 */
export function topicCards(level, summary, most) {
  const cards = summary.topics
    .slice(0, most)
    .map(({ name, documents, words }, topic) =>
      card(
        level,
        documentsLink(summary, { topic }, name),
        counted(documents, "document"),
        meter(share(documents, summary.facts.documents)),
        chips(words.map((word) => termLink(summary, word, { topic }))),
      ),
    );
  const unassigned = counted(summary.unassigned, "document fits", "documents fit");
  return [
    guide(
      "A topic is a set of words that tend to occur together, the most telling first. Each ",
      "document counts for the one that fits it best, and the bar is that topic’s share of them. ",
      summary.unassigned > 0 && documentsLink(summary, { topic: -1 }, `${unassigned} no topic.`),
    ),
    element("div", { class: "cards" }, cards),
  ];
}

/** @type {View} */
export function topicsView({ summary }) {
  return { content: [heading("Topics"), topicCards("h2", summary)] };
}
