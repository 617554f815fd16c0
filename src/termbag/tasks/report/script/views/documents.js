/** The documents behind a search, a topic, a group, a period or a set of near-duplicates. */

/** @import { Found, Selection, Summary } from "../corpus.js" */
/** @import { View } from "../frame/router.js" */
/** @import { Content } from "../parts/elements.js" */
import { element, isolated } from "../parts/elements.js";
import { ENTRIES_PER_PAGE, entryList } from "../parts/entries.js";
import { actions, chips, guide, heading, notice } from "../parts/layout.js";
import { documentsLink, link } from "../parts/links.js";
import { quoted, setTitle, topicTitle } from "../parts/names.js";
import { paged } from "../parts/paging.js";
import { spreadPanel } from "../parts/spread.js";
import { counted, number, percentage, series, share } from "../parts/wording.js";

const MOST_FORMS = 8;
const MOST_SUGGESTIONS = 3;

/**
 * @typedef {object} Condition
 * @property {keyof Selection} key
 * @property {() => Content} name A function, since an element can stand in only one place.
 */

/**
 * @param {Summary} summary
 * @param {Selection} selection
 */
function conditionsOf(summary, { query, topic, group, period, duplicates }) {
  /** @type {Condition[]} */
  const conditions = [];
  if (query) conditions.push({ key: "query", name: () => quoted(query) });
  if (topic !== undefined) {
    conditions.push({ key: "topic", name: () => topicTitle(summary, topic) });
  }
  if (group !== undefined) {
    const { name } = summary.groups[group];
    const column = summary.groupedBy || "group";
    conditions.push({ key: "group", name: () => [isolated(column), ": ", isolated(name)] });
  }
  if (period !== undefined) {
    conditions.push({ key: "period", name: () => summary.dates?.periods[period].name ?? null });
  }
  if (duplicates !== undefined) {
    conditions.push({ key: "duplicates", name: () => setTitle(duplicates) });
  }
  return conditions;
}

/**
 * Each condition, as a link to the list without it.
 * @param {Summary} summary
 * @param {Selection} selection
 * @param {Condition[]} conditions
 */
function removers(summary, selection, conditions) {
  const links = conditions.map(({ key, name }) => {
    const { [key]: _, ...others } = selection;
    const verb = element("span", { class: "unseen" }, "Remove ");
    const cross = element("span", { "aria-hidden": "true" }, " ×");
    return documentsLink(summary, others, verb, name(), cross);
  });
  return chips(links);
}

/**
 * @param {Summary} summary
 * @param {Found} found
 */
function tally({ facts, held }, { total, rows }) {
  const count = total ?? rows.length;
  const whole = total === null ? held : facts.documents;
  const among = total === null ? " in the sample" : "";
  if (count === 0) return `No documents${among}.`;
  if (count === whole) return `${counted(count, "document")}${among}.`;
  const portion = percentage(share(count, whole));
  return `${number(count)} of ${counted(whole, "document")}${among} (${portion}).`;
}

/**
 * How the list was matched and ordered.
 * @param {Selection} selection
 * @param {Found} found
 */
function explanation({ query, topic = -1 }, { rows, total, missing, ignored, forms }) {
  const nowhere = total === null ? "Nothing in the sample has " : "No document has ";
  const listed = series(forms.slice(0, MOST_FORMS).map(isolated));
  const order = query
    ? "Those with the most matches come first. "
    : "The most typical come first. ";
  const sentences = [
    missing.length > 0 && [nowhere, series(missing.map(quoted), "or"), ". "],
    ignored.length > 0 && ["Too common to search for: ", series(ignored.map(quoted)), ". "],
    rows.length > 0 &&
      forms.length > 1 && [
        "This finds ",
        listed,
        forms.length > MOST_FORMS && ", among others",
        ". ",
      ],
    rows.length > 1 && (Boolean(query) || topic >= 0) && order,
    rows.length === 0 &&
      Boolean(query) &&
      'A search finds whole words, all of which must occur, and "phrases in quotes".',
  ];
  return sentences.some(Boolean) && guide(sentences);
}

/**
 * @param {Summary} summary
 * @param {Selection} selection
 * @param {string[]} queries
 */
function suggestions(summary, selection, queries) {
  const links = queries
    .slice(0, MOST_SUGGESTIONS)
    .map((query) => documentsLink(summary, { ...selection, query }, quoted(query)));
  return links.length > 0 && guide("See also ", series(links), ".");
}

/**
 * @param {Summary} summary
 * @param {Found} found
 */
function sampleNotice({ held, facts }, { rows, total }) {
  const sample = `a sample of ${number(held)} of the ${number(facts.documents)} documents`;
  const effect =
    total === null
      ? "This list and its count are of the sample."
      : `So this list has ${number(rows.length)} of the ${number(total)}.`;
  return notice(`The file holds only ${sample}. ${effect}`);
}

/** @type {View} */
export async function documentsView(corpus, address) {
  const { summary } = corpus;
  const { selection = {} } = address;
  const found = await corpus.find(selection);
  const { start, end, links } = paged(address, found.rows.length, ENTRIES_PER_PAGE);
  const entries = await corpus.snippets(found.rows.subarray(start, end), selection);
  const conditions = conditionsOf(summary, selection);
  const listing = element(
    "div",
    { class: "listing" },
    found.partial && sampleNotice(summary, found),
    entryList("h2", summary, entries, selection),
    links,
  );
  const spread = conditions.length > 0 && spreadPanel(summary, selection, found.spread);
  const isOneSet = conditions.length === 1 && selection.duplicates !== undefined;
  const content = [
    heading(conditions[0]?.name() ?? "All documents"),
    conditions.length > 1 && removers(summary, selection, conditions),
    element("p", { class: "tally" }, tally(summary, found)),
    explanation(selection, found),
    suggestions(summary, selection, found.related),
    isOneSet &&
      found.rows.length > 1 &&
      actions(link({ view: "pair", selection }, "Compare side by side")),
    element("div", { class: "results" }, spread, listing),
  ];
  return { content };
}
