/** The sets of near-duplicates, largest first. */

/** @import { Corpus, Summary } from "../corpus.js" */
/** @import { Address } from "../frame/address.js" */
/** @import { View } from "../frame/router.js" */
import { barChart } from "../parts/bars.js";
import { element } from "../parts/elements.js";
import { ENTRIES_PER_PAGE } from "../parts/entries.js";
import { guide, heading, notice, quiet } from "../parts/layout.js";
import { documentsLink, link } from "../parts/links.js";
import { paged } from "../parts/paging.js";
import { snippet } from "../parts/text.js";
import { counted, number } from "../parts/wording.js";

/** @param {Summary} summary */
function duplicatesSentence({ duplicates }) {
  const sets = counted(duplicates.sizes.length, "set");
  return `${number(duplicates.documents)} documents are the same as another, or nearly, in ${sets}.`;
}

/**
 * @param {Corpus} corpus
 * @param {number} duplicates
 */
async function setItem(corpus, duplicates) {
  const { summary } = corpus;
  const selection = { duplicates };
  const size = summary.duplicates.sizes[duplicates];
  const { rows } = await corpus.find(selection);
  const [first] = await corpus.snippets(rows.subarray(0, 1), selection);
  const header = element(
    "header",
    {},
    element("h2", {}, `Set ${number(duplicates + 1)}`),
    documentsLink(summary, selection, counted(size, "document")),
    rows.length > 1 && link({ view: "pair", selection }, "Compare side by side"),
    rows.length < size && quiet(`The sample has ${number(rows.length)} of them.`),
  );
  return element("li", {}, header, first ? snippet(first.pieces) : null);
}

/**
 * All that a report without texts can show.
 * @param {number[]} sizes
 */
function sizeChart(sizes) {
  /** @type {Map<number, number>} */
  const setsBySize = new Map();
  for (const size of sizes) setsBySize.set(size, (setsBySize.get(size) ?? 0) + 1);
  const rows = [...setsBySize].map(([size, sets]) => ({
    name: counted(size, "document"),
    value: sets,
    numbers: [number(sets)],
  }));
  return [guide("A bar counts the sets of one size."), barChart(["Size", "Sets"], rows)];
}

/**
 * @param {Corpus} corpus
 * @param {Address} address
 */
async function setList(corpus, address) {
  const { sizes } = corpus.summary.duplicates;
  const { start, end, links } = paged(address, sizes.length, ENTRIES_PER_PAGE);
  const sets = [...sizes.keys()].slice(start, end);
  const items = await Promise.all(sets.map((set) => setItem(corpus, set)));
  return [element("ol", { class: "entries" }, items), links];
}

/** @type {View} */
export async function duplicatesView(corpus, address) {
  const { summary } = corpus;
  const { cosine, sizes } = summary.duplicates;
  const sets = summary.texts === "none" ? sizeChart(sizes) : await setList(corpus, address);
  const content = [
    heading("Near-duplicates"),
    guide(
      duplicatesSentence(summary),
      ` Each has a likeness (cosine) of ${cosine} or more to another in its set, where 1 means `,
      "the same words in the same proportions.",
    ),
    summary.texts === "sample" &&
      notice("The counts are of all the documents, but only those in the sample can be read."),
    element("div", { class: "listing narrow" }, sets),
  ];
  return { content };
}
