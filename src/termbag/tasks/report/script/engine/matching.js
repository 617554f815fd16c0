/** The held documents' words, and where a pattern stands among them. words.py is its twin. */

import { readElement, readVarints } from "./payload.js";

/**
 * Some stems in a row.
 * @typedef {object} Pattern
 * @property {string} typed
 * @property {number[]} stems
 * @property {number} role That of the first word.
 * @property {boolean} crossesPunctuation
 */

// The part that a word plays in a negation.
export const ANY_ROLE = -1;
export const PLAIN = 0;
export const FIRST_NEGATED = 2;

// A word's flags are its role, above these bits.
const FOLLOWS_PUNCTUATION = 1;
const TIED = 2; // one negation holds both it and the word before
const ROLE_SHIFT = 2;
const ROLES = 64;

export class Stream {
  /**
   * @param {Uint32Array} offsets Where each document's words start.
   * @param {Uint32Array} stems Each word's, from the dictionary.
   */
  constructor(offsets, stems) {
    this.offsets = offsets;
    this.stems = stems;
    this.ids = new Uint32Array(offsets[offsets.length - 1]);
    this.flags = new Uint8Array(this.ids.length);
  }

  /** @param {Document} page */
  async fill(page) {
    let filled = 0;
    for (let run = 0; filled < this.ids.length; run++) {
      const sections = await readElement(page, `words-${run}`);
      const count = readVarints(sections.bytes(), this.ids.subarray(filled));
      this.flags.set(sections.bytes(), filled);
      filled += count;
    }
  }

  /**
   * Counts a pattern's uses in each document, of each word that begins it, and in each role.
   * @param {Pattern} pattern
   */
  count(pattern) {
    const { ids, offsets, flags } = this;
    // A byte for each word stays in the processor's cache, where the stems would not.
    const begins = new Uint8Array(this.stems.length);
    for (let word = 0; word < begins.length; word++) {
      if (this.stems[word] === pattern.stems[0]) begins[word] = 1;
    }
    const byDocument = new Uint32Array(offsets.length - 1);
    const byWord = new Uint32Array(begins.length);
    const byRole = new Uint32Array(ROLES);
    for (let document = 0; document < byDocument.length; document++) {
      const end = offsets[document + 1];
      for (let at = offsets[document]; at < end; at++) {
        if (begins[ids[at]] === 0) continue;
        byRole[flags[at] >> ROLE_SHIFT]++;
        if (this.goesOn(pattern, at, end)) {
          byDocument[document]++;
          byWord[ids[at]]++;
        }
      }
    }
    return { byDocument, byWord, byRole };
  }

  /**
   * Whether a pattern whose first stem is at `at` matches there.
   * @param {Pattern} pattern
   * @param {number} at
   * @param {number} end Of the document.
   */
  goesOn({ stems, role, crossesPunctuation }, at, end) {
    if (at + stems.length > end) return false;
    if (role !== ANY_ROLE && this.flags[at] >> ROLE_SHIFT !== role) return false;
    for (let step = 1; step < stems.length; step++) {
      if (this.stems[this.ids[at + step]] !== stems[step]) return false;
      if (this.flags[at + step] & FOLLOWS_PUNCTUATION && !crossesPunctuation) return false;
    }
    const isPhrase = stems.length > 1 && !crossesPunctuation;
    return !(isPhrase && (this.flags[at] | this.flags[at + stems.length]) & TIED);
  }

  /**
   * The first and the last word of each match in a document, in order. They may overlap.
   * @param {Pattern[]} patterns
   * @param {number} document
   */
  matches(patterns, document) {
    const start = this.offsets[document];
    const end = this.offsets[document + 1];
    /** @type {[number, number][]} */
    const found = [];
    for (const pattern of patterns) {
      const { stems, role } = pattern;
      for (let at = start; at < end; at++) {
        if (this.stems[this.ids[at]] === stems[0] && this.goesOn(pattern, at, end)) {
          const [first, last] =
            role >= FIRST_NEGATED ? this.negationAround(at) : [at, at + stems.length - 1];
          found.push([first - start, last - start]);
        }
      }
    }
    return found.sort((one, other) => one[0] - other[0]);
  }

  /**
   * The first and the last word of a negation. Its negator may be at either end.
   * @param {number} negated
   */
  negationAround(negated) {
    let first = negated;
    let last = negated;
    while (this.flags[first] & TIED) first--;
    while (this.flags[last + 1] & TIED) last++;
    return [first, last];
  }

  /** @param {number} document */
  wordsOf(document) {
    return this.ids.subarray(this.offsets[document], this.offsets[document + 1]);
  }
}
