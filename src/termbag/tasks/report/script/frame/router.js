/** Shows the view that the address names. */

/** @import { Corpus, Selection, Summary } from "../corpus.js" */
/** @import { Content } from "../parts/elements.js" */
/** @import { Address } from "./address.js" */
import { fill, landmark } from "../parts/elements.js";
import { documentView } from "../views/document.js";
import { documentsView } from "../views/documents.js";
import { duplicatesView } from "../views/duplicates.js";
import { groupsView } from "../views/groups.js";
import { overview } from "../views/overview.js";
import { pairView } from "../views/pair.js";
import { phrasesView, wordsView } from "../views/terms.js";
import { timeView } from "../views/time.js";
import { topicsView } from "../views/topics.js";
import { failureView, missingView } from "../views/trouble.js";
import { FILTERS, parseAddress } from "./address.js";
import { showQuery } from "./banner.js";
import { focusHeading, settle, watchHistory } from "./history.js";
import { hasView, showSections } from "./sections.js";

/**
 * @typedef {object} Shown
 * @property {Content} content It has one `heading`.
 * @property {() => void} [arrive] Moves to where the reader starts, if that is not the top.
 */

/** @typedef {(corpus: Corpus, address: Address) => Shown | Promise<Shown>} View */

/** @type {Record<string, View>} */
const VIEWS = {
  overview,
  words: wordsView,
  phrases: phrasesView,
  topics: topicsView,
  groups: groupsView,
  time: timeView,
  duplicates: duplicatesView,
  pair: pairView,
  documents: documentsView,
  document: documentView,
};

let latestVisit = 0;

/**
 * An address may have been cut short, or copied from another report.
 * @param {Summary} summary
 * @param {Selection} selection
 */
function hasSelection(summary, selection) {
  const choices = {
    topic: summary.topics,
    group: summary.groups,
    period: summary.dates?.periods ?? [],
    duplicates: summary.duplicates.sizes,
  };
  return FILTERS.every((name) => {
    const index = selection[name];
    const isUnassigned = name === "topic" && index === -1;
    return index === undefined || isUnassigned || index in choices[name];
  });
}

/** @type {(corpus: Corpus, address: Address) => Promise<Shown>} */
async function viewAt(corpus, address) {
  const { view, selection = {} } = address;
  const exists = hasView(corpus.summary, view) && hasSelection(corpus.summary, selection);
  try {
    return exists ? await VIEWS[view](corpus, address) : missingView();
  } catch (error) {
    reportError(error);
    return failureView(error);
  }
}

/**
 * By the language, a browser chooses Japanese or Chinese letter shapes, and a screen reader a voice.
 * @param {Summary} summary
 */
function declareLanguage({ facts }) {
  if (facts.languageCodes.length !== 1) return;
  const usersTexts = document.querySelectorAll("bdi, [dir=auto]");
  for (const text of usersTexts) text.setAttribute("lang", facts.languageCodes[0]);
}

/** @param {Corpus} corpus */
async function show(corpus) {
  const { summary } = corpus;
  const visit = ++latestVisit;
  const address = parseAddress(location.hash);
  const main = landmark("view");
  showQuery(address);
  main.setAttribute("aria-busy", "true");
  const shown = await viewAt(corpus, address);
  if (visit !== latestVisit) return;

  showSections(summary, address.view);
  fill(main, shown.content);
  declareLanguage(summary);
  const name = main.querySelector("h1")?.textContent;
  document.title = name === summary.title ? name : `${name} · ${summary.title}`;
  if (visit > 1) focusHeading();
  settle(shown.arrive);
  main.setAttribute("aria-busy", "false");
}

/** @param {Corpus} corpus */
export function startRouting(corpus) {
  watchHistory(() => show(corpus));
  show(corpus);
}
