/** A few plain sentences on what the corpus is. */

/** @import { Summary } from "../corpus.js" */
import { element, isolated } from "./elements.js";
import { link, termLink } from "./links.js";
import { counted, day, number, series } from "./wording.js";

const NAMED_WORDS = 3;

/** @param {Summary} summary */
function extent({ facts, dates }) {
  const opening = facts.documents === 1 ? "This is" : "These are";
  const languages = facts.languages.length > 0 && [" in ", series(facts.languages)];
  const period = dates && `, dated from ${day(dates.first)} to ${day(dates.last)}`;
  return [`${opening} ${counted(facts.documents, "document")}`, languages, period, ". "];
}

/** @param {Summary} summary */
function lengths({ facts }) {
  const words = `${counted(facts.words, "word")}, ${number(facts.distinctWords)} of them different`;
  const wordless = facts.wordlessDocuments - facts.emptyDocuments;
  if (facts.documents === 1) return `It has ${words}. `;
  return [
    `Together they have ${words}. `,
    `A typical one is ${counted(facts.medianWords, "word")} long`,
    facts.mostWords > facts.medianWords && `, and the longest ${number(facts.mostWords)}`,
    ". ",
    facts.emptyDocuments > 0 && `${counted(facts.emptyDocuments, "is", "are")} empty. `,
    wordless > 0 &&
      `${counted(wordless, "has", "have")} text but no word that counts, such as “-” or “n/a”. `,
  ];
}

/** @param {Summary} summary */
function subjects(summary) {
  const repeated = summary.words.slice(0, NAMED_WORDS).filter((word) => word.count > 1);
  if (repeated.length === 0) return null;
  const links = repeated.map((word) => termLink(summary, word));
  const opening = `Small words aside, the commonest ${links.length === 1 ? "is" : "are"} `;
  return [opening, series(links.map((word) => ["“", word, "”"])), ". "];
}

/** @param {Summary} summary */
function divisions({ groups, groupedBy, duplicates }) {
  const grouping = link({ view: "groups" }, counted(groups.length, "group"));
  const copies = link({ view: "duplicates" }, "near-duplicates");
  return [
    groups.length > 0 && [
      "The documents fall into ",
      grouping,
      groupedBy && [" by ", isolated(groupedBy)],
      ". ",
    ],
    duplicates.documents > 0 && [
      `There are ${number(duplicates.documents)} `,
      copies,
      " among them.",
    ],
  ];
}

/** @param {Summary} summary */
export function introduction(summary) {
  const sentences = [extent(summary), lengths(summary), subjects(summary), divisions(summary)];
  return element("p", { class: "lead" }, sentences);
}
