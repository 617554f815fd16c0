/** The groups, each with the words that set it apart. */

/** @import { Summary } from "../corpus.js" */
/** @import { View } from "../frame/router.js" */
/** @import { Content } from "../parts/elements.js" */
import { element, isolated } from "../parts/elements.js";
import { card, chips, guide, heading, quiet, table } from "../parts/layout.js";
import { documentsLink, termLink } from "../parts/links.js";
import { paged } from "../parts/paging.js";
import { counted, number, percentage, share } from "../parts/wording.js";

const GROUPS_PER_PAGE = 120;

/**
 * @param {"h2" | "h3"} level
 * @param {Summary} summary
 * @param {number} group
 * @param {Content} words
 */
function groupCard(level, summary, group, words) {
  const { name, documents, keywords, mayBeChance } = summary.groups[group];
  const doubt = mayBeChance && element("p", {}, quiet("No word stands out beyond chance."));
  return card(
    level,
    documentsLink(summary, { group }, isolated(name)),
    counted(documents, "document"),
    keywords.length > 0 ? [doubt, words] : element("p", {}, quiet("It has no keywords to show.")),
  );
}

/**
 * @param {number} part
 * @param {number} whole
 */
function countAndShare(part, whole) {
  return [number(part), " ", element("span", { class: "share" }, percentage(share(part, whole)))];
}

/**
 * @param {Summary} summary
 * @param {number} group
 */
function keywordTable(summary, group) {
  const { documents, keywords } = summary.groups[group];
  const others = summary.facts.documents - documents;
  const rows = keywords.map((keyword) => ({
    name: termLink(summary, keyword, { group }),
    numbers: [countAndShare(keyword.inside, documents), countAndShare(keyword.outside, others)],
  }));
  return table(["Word", "Inside", "Outside"], rows);
}

/** @param {Summary} summary */
export function groupsTitle({ groupedBy }) {
  return groupedBy ? ["Groups by ", isolated(groupedBy)] : "Groups";
}

/**
 * The first groups, with their words but not the counts.
 * @param {Summary} summary
 * @param {number} most
 */
export function groupCards(summary, most) {
  const cards = summary.groups.slice(0, most).map(({ keywords }, group) => {
    const words = chips(keywords.map((keyword) => termLink(summary, keyword, { group })));
    return groupCard("h3", summary, group, words);
  });
  return [
    guide("The words that each group uses more than the others do, the most telling first."),
    element("div", { class: "cards" }, cards),
  ];
}

/** @type {View} */
export function groupsView({ summary }, address) {
  const { start, end, links } = paged(address, summary.groups.length, GROUPS_PER_PAGE);
  const groups = [...summary.groups.keys()].slice(start, end);
  const cards = groups.map((group) =>
    groupCard("h2", summary, group, keywordTable(summary, group)),
  );
  const content = [
    heading(groupsTitle(summary)),
    guide(
      `What sets each of the ${number(summary.groups.length)} groups apart. “Inside” counts the `,
      "group’s documents that use a word, and “Outside” those of all the other groups.",
    ),
    element("div", { class: "cards wide" }, cards),
    links,
  ];
  return { content };
}
