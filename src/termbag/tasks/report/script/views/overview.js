/** The first view: what the corpus is, and the start of each section. */

/** @import { Corpus, Summary, Term } from "../corpus.js" */
/** @import { View } from "../frame/router.js" */
import { element, isolated } from "../parts/elements.js";
import { entryList } from "../parts/entries.js";
import { introduction } from "../parts/introduction.js";
import { actions, heading, notice, section } from "../parts/layout.js";
import { link } from "../parts/links.js";
import { number } from "../parts/wording.js";
import { groupCards, groupsTitle } from "./groups.js";
import { termChart } from "./terms.js";
import { volumeChart } from "./time.js";
import { topicCards } from "./topics.js";

const MOST_TERMS = 10;
const MOST_CARDS = 8;
// So few documents are their own best summary.
const FEW_DOCUMENTS = 10;

/**
 * @param {string} view
 * @param {string} text
 */
function onward(view, text) {
  return actions(link({ view }, `${text} →`));
}

/** @param {Summary} summary */
function holdingsNotice({ texts, held }) {
  if (texts === "whole") return null;
  if (texts === "none") {
    return notice("This report was made without the texts, so it has nothing to read or search.");
  }
  return notice(
    "The counts here are of all the documents. To keep the file small, only a sample of ",
    `${number(held)} can be read.`,
  );
}

/**
 * @param {Summary} summary
 * @param {"Word" | "Phrase"} kind
 * @param {Term[]} terms
 */
function termSection(summary, kind, terms) {
  if (terms.length === 0) return null;
  const view = kind === "Word" ? "words" : "phrases";
  return section(
    `Commonest ${view}`,
    termChart(summary, kind, terms.slice(0, MOST_TERMS)),
    terms.length > MOST_TERMS && onward(view, `More ${view}`),
  );
}

/** @param {Summary} summary */
function topicSection(summary) {
  const count = summary.topics.length;
  if (count === 0) return null;
  return section(
    "Topics",
    topicCards("h3", summary, MOST_CARDS),
    count > MOST_CARDS && onward("topics", `All ${number(count)} topics`),
  );
}

/** @param {Summary} summary */
function groupSection(summary) {
  const count = summary.groups.length;
  if (count === 0) return null;
  return section(
    groupsTitle(summary),
    groupCards(summary, MOST_CARDS),
    onward("groups", `All ${number(count)} groups, with counts`),
  );
}

/** @param {Summary} summary */
function timeSection(summary) {
  if (!summary.dates) return null;
  return section(
    "Over time",
    volumeChart(summary, summary.dates),
    onward("time", "More over time"),
  );
}

/** @param {Corpus} corpus */
async function documentSection(corpus) {
  const { summary } = corpus;
  if (summary.texts !== "whole" || summary.facts.documents > FEW_DOCUMENTS) return null;
  const { rows } = await corpus.find({});
  const list = entryList("h3", summary, await corpus.snippets(rows, {}), {});
  return section("Documents", element("div", { class: "narrow" }, list));
}

/** @type {View} */
export async function overview(corpus) {
  const { summary } = corpus;
  const terms = [
    termSection(summary, "Word", summary.words),
    termSection(summary, "Phrase", summary.phrases),
  ];
  const content = [
    heading(isolated(summary.title)),
    introduction(summary),
    holdingsNotice(summary),
    await documentSection(corpus),
    terms.some(Boolean) && element("div", { class: "halves" }, terms),
    topicSection(summary),
    groupSection(summary),
    timeSection(summary),
  ];
  return { content };
}
