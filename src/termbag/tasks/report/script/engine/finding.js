/** The held documents that meet a selection, and what there is to say of them. */

import { FACETS } from "./documents.js";
import { FIRST_NEGATED, PLAIN } from "./matching.js";

/** @typedef {import("../corpus.js").Selection} Selection */
/** @typedef {import("../corpus.js").Share} Share */
/** @typedef {import("./documents.js").Documents} Documents */

const MOST_FORMS = 12;

/**
 * Each document's number of matches, or 0 unless it has every pattern.
 * @param {import("./matching.js").Stream} stream
 * @param {import("./query.js").Query} query
 * @param {import("./payload.js").Strings} spellings
 * @param {string[]} negators
 */
export function search(stream, query, spellings, negators) {
  const scores = new Uint32Array(stream.offsets.length - 1).fill(query.unknown.length ? 0 : 1);
  const missing = [...query.unknown];
  /** @type {string[]} */
  const forms = [];
  /** @type {string[]} */
  const related = [];
  for (const pattern of query.patterns) {
    const { byDocument, byWord, byRole } = stream.count(pattern);
    for (let document = 0; document < scores.length; document++) {
      const hasAll = scores[document] > 0 && byDocument[document] > 0;
      scores[document] = hasAll ? scores[document] + byDocument[document] : 0;
    }
    const words = commonestFirst(byWord);
    if (!words.length) missing.push(pattern.typed);
    if (pattern.stems.length > 1) continue;
    const negator =
      pattern.role >= FIRST_NEGATED ? `${negators[pattern.role - FIRST_NEGATED]} ` : "";
    forms.push(...words.slice(0, MOST_FORMS).map((word) => negator + spellings.text(word)));
    if (pattern.role === PLAIN) {
      const used = commonestFirst(byRole.subarray(FIRST_NEGATED));
      related.push(...used.map((number) => `${negators[number]} ${pattern.typed}`));
    }
  }
  return { scores, missing, forms, related };
}

/**
 * The indices of the counts that are not 0.
 * @param {Uint32Array} counts
 */
function commonestFirst(counts) {
  const used = [];
  for (let index = 0; index < counts.length; index++) {
    if (counts[index]) used.push(index);
  }
  return used.sort((one, other) => counts[other] - counts[one]);
}

/**
 * The documents that meet the selection, in the corpus's order.
 * @param {Documents} documents
 * @param {Selection} selection
 * @param {Uint32Array | null} scores Those of its query.
 */
export function selected(documents, selection, scores) {
  const conditions = FACETS.filter((facet) => selection[facet] !== undefined).map((facet) => ({
    codes: documents.facets[facet],
    wanted: selection[facet],
  }));
  const found = new Uint32Array(documents.rows.length);
  let count = 0;
  for (let document = 0; document < found.length; document++) {
    let isFound = !scores || scores[document] > 0;
    for (const { codes, wanted } of conditions) isFound &&= codes[document] === wanted;
    if (isFound) found[count++] = document;
  }
  return found.subarray(0, count);
}

/**
 * A counting sort, which keeps ties in order. Scores are small whole numbers.
 * @param {Uint32Array} found
 * @param {Uint32Array | Int32Array} scores
 */
export function bestFirst(found, scores) {
  const best = found.reduce((most, document) => Math.max(most, scores[document]), 0);
  const starts = new Uint32Array(best + 2);
  for (const document of found) starts[best - scores[document] + 1]++;
  for (let rank = 1; rank < starts.length; rank++) starts[rank] += starts[rank - 1];
  const sorted = new Uint32Array(found.length);
  for (const document of found) sorted[starts[best - scores[document]]++] = document;
  return sorted;
}

/**
 * How many of the found documents, and of all that are held, have each code.
 * @param {Uint32Array} found
 * @param {Int32Array} codes
 * @param {number} count How many codes there are.
 * @returns {Share[]}
 */
export function sharesOf(found, codes, count) {
  const shares = Array.from({ length: count }, () => ({ found: 0, of: 0 }));
  if (!count) return shares;
  for (let document = 0; document < codes.length; document++) {
    if (codes[document] >= 0) shares[codes[document]].of++;
  }
  for (const document of found) {
    if (codes[document] >= 0) shares[codes[document]].found++;
  }
  return shares;
}
