/** What the page knows: the summary, and the documents behind each part of it. */

import { Engine } from "./engine/engine.js";
import { readElement } from "./engine/payload.js";
import { snippetOf, wholeText } from "./engine/texts.js";

/**
 * A word or phrase that leads to its documents, as `{ query: term.query }`.
 * @typedef {object} Term
 * @property {string} text As it is shown.
 * @property {string} query What finds exactly its documents when it is searched for.
 * @property {number} count Its uses in the whole corpus.
 * @property {number} documents The documents that hold it, in the whole corpus.
 */

/**
 * A term that sets a group or topic apart. `inside` and `outside` count documents; `inside` is the total of
 * `{ query, group }`.
 * @typedef {Term & { inside: number, outside: number }} Keyword
 */

/**
 * @typedef {object} Facts
 * @property {number} documents
 * @property {number} words Every word, stop words too.
 * @property {number} distinctWords
 * @property {number} wordsUsedOnce
 * @property {number} medianWords
 * @property {number} mostWords
 * @property {number} emptyDocuments
 * @property {number} wordlessDocuments Those, and the others in which no word was counted.
 * @property {string[]} languages Names in English, such as "German". It may be empty.
 * @property {string[]} languageCodes The same, such as "de".
 */

/**
 * @typedef {object} Dates
 * @property {string} column
 * @property {"year" | "quarter" | "month" | "week" | "day"} unit
 * @property {string} first The earliest day, as 2026-03-01.
 * @property {string} last
 * @property {number} undated Documents with no date.
 * @property {{ name: string, documents: number, topics: number[] }[]} periods In order, with no
 *   gaps. `topics` counts the documents of each topic.
 */

/**
 * A list is empty, and `dates` is null, where there is nothing to say. Topics, groups, periods,
 * sets of near-duplicates and documents are all known by their index, from 0.
 * @typedef {object} Summary
 * @property {string} title
 * @property {string} settings A sentence for the foot.
 * @property {"whole" | "sample" | "none"} texts Which texts the page holds.
 * @property {number} held How many documents it holds.
 * @property {Facts} facts
 * @property {Term[]} words The commonest, less stop words.
 * @property {Term[]} phrases
 * @property {{ name: string, documents: number, words: Keyword[] }[]} topics
 * @property {number} unassigned Documents that fit no topic: `{ topic: -1 }`.
 * @property {string} groupedBy The columns' names, or "".
 * @property {{ name: string, documents: number, keywords: Keyword[], mayBeChance: boolean }[]} groups
 *   All, in order.
 * @property {{ cosine: number, documents: number, sizes: number[] }} duplicates The size of every
 *   set of near-duplicates, largest first, and their sum.
 * @property {Dates | null} dates
 * @property {string[]} columns The names of the kept columns.
 */

/**
 * The documents that meet all of these. `{}` is every document.
 * @typedef {object} Selection
 * @property {string} [query] Words, all of which must occur, and "phrases in quotes".
 * @property {number} [topic]
 * @property {number} [group]
 * @property {number} [period]
 * @property {number} [duplicates]
 */

/**
 * @typedef {object} Found
 * @property {Uint32Array} rows The documents that the page can show: the most matches first, a
 *   topic's best first, otherwise in the corpus's order.
 * @property {number | null} total How many the whole corpus has, or null if the page cannot know.
 *   It is `rows.length` unless `partial`.
 * @property {boolean} partial Whether `rows` is of a sample, or empty because there are no texts.
 * @property {string[]} missing The query's words that do not occur. If `total` is null, they do not
 *   occur in what the page holds.
 * @property {string[]} ignored Its stop words that were left out, since it has other words.
 * @property {string[]} forms The written forms that it matches, commonest first.
 * @property {string[]} related Other queries worth offering: a word like a missing one, or "not
 *   good" for "good", whose matches do not include it.
 * @property {Spread} spread
 */

/**
 * The found documents in each topic, group and period, beside all that were counted there.
 * @typedef {object} Spread
 * @property {boolean} partial Whether both counts are of the sample.
 * @property {Share[]} topics
 * @property {Share[]} groups
 * @property {Share[]} periods
 */

/** @typedef {{ found: number, of: number }} Share */

/**
 * A run of text, which is a match or is not. Put it in the page as text, never as HTML.
 * @typedef {{ text: string, marked: boolean }} Piece
 */

/**
 * @typedef {object} Entry
 * @property {number} row
 * @property {string} id
 * @property {number} topic -1 for none; so too the next three.
 * @property {number} group
 * @property {number} period
 * @property {number} duplicates
 * @property {string} date As 2026-03-01, or "".
 * @property {number} matches How many marks the whole text has.
 * @property {Piece[]} pieces The text; or a snippet, with "…" where it is cut.
 * @property {{ name: string, value: string }[]} columns
 */

/**
 * @typedef {object} Corpus
 * @property {Summary} summary
 * @property {(selection: Selection) => Promise<Found>} find
 * @property {(rows: Iterable<number>, selection: Selection) => Promise<Entry[]>} snippets For one
 *   screenful of `Found.rows`. A topic's words are marked when there is no query.
 * @property {(row: number, selection: Selection) => Promise<Entry | null>} read A whole document,
 *   or null if the page does not hold it.
 */

/**
 * Reads the summary. The rest is inflated meanwhile, and the methods wait for it.
 * @param {Document} page
 * @returns {Promise<Corpus>}
 */
export async function openCorpus(page) {
  const sections = await readElement(page, "summary");
  /** @type {Summary} */
  const summary = sections.json();
  const engine = Engine.read(page, summary, sections.json());
  return {
    summary,
    find: async (selection) => (await engine).find(selection),
    snippets: async (rows, selection) => (await engine).entries([...rows], selection, snippetOf),
    async read(row, selection) {
      const [entry] = await (await engine).entries([row], selection, wholeText);
      return entry ?? null;
    },
  };
}
