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
 * @property {boolean} dropsLoneLetters Whether the e of e-mail is no word.
 * @property {string[]} negators
 * @property {number[]} mayFollow For each, whether it can stand after what it denies.
 * @property {number} closing The negator that a word which closes a negation stands for.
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
const CANCELS = 1;
const ENDS_CLAUSE = 2;
const OPENS = 3;
const PASSED_OVER = 4;
const PARTITIVE = 5;
const CLOSES = 8;
const FIRST_NEGATOR = 9;

const PART = /["“”„«»]([^"“”„«»]*)["“”„«»]?|[^\s"“”„«»]+/gu;
const ENDS_IN_PUNCTUATION = /\p{P}$/u;

// What kernels/letters.py deletes.
const IN_WORD = String.raw`[A-Za-z\d\P{ASCII}]`;
const FIRST_LETTER = `(?<!${IN_WORD}['.]?)[A-Za-z]`;
const LAST_LETTER = `[A-Za-z](?![.]?${IN_WORD}|['+#])`;
const LONE_LETTERS = new RegExp(
  [
    `${FIRST_LETTER}[.](?: [A-Za-z][.](?!${IN_WORD}))+`,
    `${FIRST_LETTER}[-/]${LAST_LETTER}`,
    `${FIRST_LETTER}-(?=${IN_WORD})`,
    `(?<=${IN_WORD}-)${LAST_LETTER}`,
  ].join("|"),
  "gu",
);

export class QueryParser {
  /**
   * @param {Dictionary} dictionary
   * @param {Rules} rules
   */
  constructor(dictionary, rules) {
    this.dictionary = dictionary;
    this.cutter = new Cutter(dictionary, rules);
    this.rules = rules;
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
    const negations = this.negationsIn(parts);
    for (let at = 0; at < parts.length; at++) {
      const negation = negations.get(at);
      if (negation) {
        const { negated, negator, last } = negation;
        const text = parts.slice(at, last + 1).map((part) => part.typed);
        this.add(query, { ...parts[negated], typed: text.join(" ") }, FIRST_NEGATED + negator);
        at = last;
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
    const counted = this.rules.dropsLoneLetters ? text.replace(LONE_LETTERS, "") : text;
    for (const run of counted.split(/\s+/)) {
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
   * Each negation, under the position of its first part.
   * @param {Part[]} parts
   */
  negationsIn(parts) {
    const kinds = parts.map((part) => this.kindOf(part));
    /** @type {Map<number, { negated: number, negator: number, last: number }>} */
    const negations = new Map();
    for (let at = 0; at < kinds.length; at++) {
      if (kinds[at] < CLOSES) continue;
      const negator = kinds[at] === CLOSES ? this.rules.closing : kinds[at] - FIRST_NEGATOR;
      const negated = negatedWord(kinds, at, this.rules.mayFollow[negator] === 1);
      if (negated < 0 || !isOneWord(parts[negated])) continue;
      const last = Math.max(at, negated);
      negations.set(Math.min(at, negated), { negated, negator, last });
      kinds.fill(ENDS_CLAUSE, 0, last + 1); // no two overlap
    }
    return negations;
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

/**
 * Where the word is that the negator at `at` denies, or -1. kernels/negation.py is its twin.
 * @param {number[]} kinds
 * @param {number} at
 * @param {boolean} mayFollow
 */
function negatedWord(kinds, at, mayFollow) {
  /** @param {number} from */
  const previous = (from) => {
    let other = from - 1;
    while (kinds[other] >= PASSED_OVER && kinds[other] < CLOSES) other--;
    return other;
  };
  const before = mayFollow ? previous(at) : -1;
  const followsContent = kinds[before] === CONTENT;
  const isOpened = kinds[followsContent ? previous(before) : before] === OPENS;
  if (kinds[at] === CLOSES && !isOpened) return -1;
  let after = at + 1;
  while (kinds[after] >= PASSED_OVER && kinds[after] < FIRST_NEGATOR) after++;
  if (kinds[after] === CANCELS) return -1;
  if (kinds[after] !== CONTENT) return followsContent ? before : -1;
  return isOpened && followsContent && kinds[at + 1] !== PARTITIVE ? before : after;
}

/** @param {Part} part */
function isOneWord(part) {
  return part.words.length === 1 && !part.isQuoted;
}
