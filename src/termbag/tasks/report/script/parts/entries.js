/** Documents in a list, and what is known about one. */

/** @import { Entry, Selection, Summary } from "../corpus.js" */
/** @import { Content } from "./elements.js" */
import { element, isolated } from "./elements.js";
import { quiet } from "./layout.js";
import { documentsLink, link } from "./links.js";
import { documentName, topicName, topicTitle } from "./names.js";
import { snippet } from "./text.js";
import { counted, day } from "./wording.js";

export const ENTRIES_PER_PAGE = 20;

/**
 * @param {Summary} summary
 * @param {Entry} entry
 * @param {Selection} selection
 */
function remarks(summary, entry, selection) {
  const all = [
    entry.group >= 0 && selection.group === undefined && isolated(summary.groups[entry.group].name),
    entry.date && day(entry.date),
    entry.topic >= 0 && selection.topic === undefined && topicName(summary, entry.topic),
    Boolean(selection.query) && counted(entry.matches, "match", "matches"),
  ];
  return all.filter(Boolean).map((remark, index) => [index > 0 && " · ", remark]);
}

/**
 * @param {"h2" | "h3"} level
 * @param {Summary} summary
 * @param {Entry[]} entries
 * @param {Selection} selection What found them.
 */
export function entryList(level, summary, entries, selection) {
  const items = entries.map((entry) => {
    const name = link({ view: "document", selection, row: entry.row }, documentName(entry));
    const about = quiet(remarks(summary, entry, selection));
    const header = element("header", {}, element(level, {}, name), about);
    return element("li", {}, header, snippet(entry.pieces));
  });
  return element("ol", { class: "entries" }, items);
}

/**
 * @param {string} name
 * @param {Content} value
 */
function field(name, value) {
  return [element("dt", {}, isolated(name)), element("dd", {}, value)];
}

/**
 * A document's group, date, topic and kept columns.
 * @param {Summary} summary
 * @param {Entry} entry
 */
export function fields(summary, { group, date, topic, columns }) {
  const grouping = group >= 0 && summary.groups[group].name;
  const dateColumn = summary.dates?.column;
  const isRepeated = (/** @type {Entry["columns"][number]} */ { name, value }) =>
    (name === summary.groupedBy && value === grouping) || (name === dateColumn && value === date);
  const kept = columns.filter((column) => column.value !== "" && !isRepeated(column));
  return element(
    "dl",
    { class: "fields" },
    grouping &&
      field(summary.groupedBy || "group", documentsLink(summary, { group }, isolated(grouping))),
    date && field(dateColumn ?? "date", day(date)),
    kept.map(({ name, value }) => field(name, isolated(value))),
    topic >= 0 && field("topic", documentsLink(summary, { topic }, topicTitle(summary, topic))),
  );
}
