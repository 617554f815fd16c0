/** From what a reader typed to the patterns that a document must hold. */

import { Cutter } from "./cutting.js";
import { ANY_ROLE, FIRST_NEGATED, PLAIN } from "./matching.js";

/** @typedef {import("./cutting.js").Word} Word */
/** @typedef {import("./dictionary.js").Dictionary} Dictionary */
/** @typedef {import("./matching.js").Pattern} Pattern */

/**
 * How the corpus was read. dictionary.py writes it.
 * @typedef {object} Rules
 * @property {Record<string, string>} folding What each character that changes becomes.
 * @property {boolean} symbols Whether C++, 3.2.1 and o'clock are words.
 * @property {number} apostrophe What one does inside a word.
 * @property {string[]} elisions Words that lose their vowel to the next, as in l'eau.
 * @property {string[]} negators
 * @property {[string, number][]} kinds The words of negation, and the kind of each.
 */

/**
 * @typedef {object} Query
 * @property {Pattern[]} patterns
 * @property {string[]} unknown Words that are not in the dictionary.
 * @property {string[]} ignored Stop words that were left out.
 */

/** @typedef {{ typed: string, words: Word[], isQuoted: boolean }} Part */

// The kinds of word, as in kernels/negation.py.
const CONTENT = 0;
const PASSED_OVER = 1;
const FIRST_NEGATOR = 5;

const PART = /["“”„«»]([^"“”„«»]*)["“”„«»]?|[^\s"“”„«»]+/gu;
const ENDS_IN_PUNCTUATION = /\p{P}$/u;

export class QueryParser {
  /**
   * @param {Dictionary} dictionary
   * @param {Rules} rules
   */
  constructor(dictionary, rules) {
    this.dictionary = dictionary;
    this.cutter = new Cutter(dictionary, rules);
    this.kinds = new Map(rules.kinds);
  }

  /**
   * @param {string} typed
   * @returns {Query}
   */
  parse(typed) {
    const parts = this.parts(typed);
    /** @type {Query} */
    const query = { patterns: [], unknown: [], ignored: [] };
    /** @type {Part[]} */
    const stopWords = [];
    for (let at = 0; at < parts.length; at++) {
      const negated = this.negatedAfter(parts, at);
      if (negated >= 0) {
        const text = parts.slice(at, negated + 1).map((part) => part.typed);
        const role = FIRST_NEGATED + this.kindOf(parts[at]) - FIRST_NEGATOR;
        this.add(query, { ...parts[negated], typed: text.join(" ") }, role);
        at = negated;
      } else if (this.isStopWord(parts[at])) {
        stopWords.push(parts[at]);
      } else {
        const isTerm = isOneWord(parts[at]) && !this.isDropped(parts[at]);
        this.add(query, parts[at], isTerm ? PLAIN : ANY_ROLE);
      }
    }
    if (query.patterns.length || query.unknown.length) {
      query.ignored = stopWords.map((part) => part.typed);
    } else {
      for (const part of stopWords) this.add(query, part, ANY_ROLE);
    }
    if (!parts.length) query.unknown.push(typed.trim());
    return query;
  }

  /**
   * Each phrase in quotes, and each run between blanks outside them.
   * @param {string} typed
   * @returns {Part[]}
   */
  parts(typed) {
    const id = this.dictionary.find(typed); // a token pattern's word may hold blanks or quotes
    if (id >= 0) {
      return [{ typed, words: [{ text: typed, id, followsPunctuation: false }], isQuoted: false }];
    }
    const parts = [...typed.matchAll(PART)].map(([whole, quoted]) => ({
      typed: whole,
      words: this.wordsOf(quoted ?? whole),
      isQuoted: quoted !== undefined,
    }));
    return parts.filter((part) => part.words.length);
  }

  /** @param {string} text */
  wordsOf(text) {
    /** @type {Word[]} */
    const words = [];
    let isAfterPunctuation = false;
    for (const run of text.split(/\s+/)) {
      const its = this.cutter.words(run);
      if (its.length && isAfterPunctuation) its[0].followsPunctuation = true;
      // The # of C# is no punctuation.
      isAfterPunctuation = ENDS_IN_PUNCTUATION.test(run) && its.at(-1)?.text.at(-1) !== run.at(-1);
      words.push(...its);
    }
    return words;
  }

  /**
   * @param {Query} query
   * @param {Part} part
   * @param {number} role
   */
  add(query, { typed, words }, role) {
    if (words.some(({ id }) => id < 0)) {
      query.unknown.push(typed);
      return;
    }
    query.patterns.push({
      typed,
      stems: words.map(({ id }) => this.dictionary.stems[id]),
      role,
      crossesPunctuation: words.slice(1).some((word) => word.followsPunctuation),
    });
  }

  /**
   * If a negator is at `at`, where the word is that it joins. Otherwise -1.
   * @param {Part[]} parts
   * @param {number} at
   */
  negatedAfter(parts, at) {
    if (this.kindOf(parts[at]) < FIRST_NEGATOR) return -1;
    let next = at + 1;
    while (next < parts.length && this.kindOf(parts[next]) === PASSED_OVER) next++;
    const isContent = next < parts.length && this.kindOf(parts[next]) === CONTENT;
    return isContent && isOneWord(parts[next]) ? next : -1;
  }

  /** @param {Part} part */
  kindOf(part) {
    if (!isOneWord(part)) return CONTENT;
    const [{ text, id }] = part.words;
    const spelling = id < 0 ? text : this.dictionary.spellings.text(id);
    return this.kinds.get(spelling) ?? (this.isDropped(part) ? PASSED_OVER : CONTENT);
  }

  /** @param {Part} part */
  isDropped(part) {
    return isOneWord(part) && this.dictionary.isDropped[part.words[0].id] === 1;
  }

  /**
   * Bare numbers are no terms either, but whoever types one means it.
   * @param {Part} part
   */
  isStopWord(part) {
    return this.isDropped(part) && /\p{L}/u.test(part.words[0].text);
  }
}

/** @param {Part} part */
function isOneWord(part) {
  return part.words.length === 1 && !part.isQuoted;
}
