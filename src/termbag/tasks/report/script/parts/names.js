/** What the page calls a query, a topic or a document. */

/** @import { Entry, Summary } from "../corpus.js" */
import { isolated } from "./elements.js";
import { number } from "./wording.js";

const NAMING_WORDS = 3;

/** @param {string} words */
export function quoted(words) {
  const bare = words.replace(/^"([^"]*)"$/, "$1");
  return bare.includes('"') ? isolated(bare) : ["“", isolated(bare), "”"];
}

/**
 * @param {Summary} summary
 * @param {number} topic
 */
export function topicName(summary, topic) {
  return topic < 0 ? "No topic" : summary.topics[topic].name;
}

/**
 * A topic's first words, which say more than its number does.
 * @param {Summary} summary
 * @param {number} topic
 */
export function topicWords(summary, topic) {
  const words = summary.topics[topic].words.slice(0, NAMING_WORDS);
  return isolated(words.map((word) => word.text).join(", "));
}

/**
 * @param {Summary} summary
 * @param {number} topic
 */
export function topicTitle(summary, topic) {
  return [topicName(summary, topic), topic >= 0 && [": ", topicWords(summary, topic)]];
}

/** @param {number} set */
export function setTitle(set) {
  return `Near-duplicates: set ${number(set + 1)}`;
}

/** @param {Entry} entry */
export function documentName({ id }) {
  return /^\d*$/.test(id) ? `Document ${id}` : isolated(id);
}
