/** Cuts what a reader typed into the corpus's words, as termbag's scanner would. */

/** @typedef {import("./dictionary.js").Dictionary} Dictionary */
/** @typedef {import("./query.js").Rules} Rules */

/**
 * @typedef {object} Word
 * @property {string} text
 * @property {number} id In the dictionary, or -1.
 * @property {boolean} followsPunctuation
 */

// What an apostrophe inside a word does, as in kernels/symbols.py.
const SPLITS = 1;
const STARTS_SUFFIX = 2;

const MOST_ATOMS = 24; // in one word

// An atom is what no word's edge falls inside. A script without blanks has one for each letter.
const SPACELESS = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{sc=${script}}`)
  .join("");
const LETTER = String.raw`(?:(?![${SPACELESS}ー])[\p{L}\p{N}]\p{M}*)`;
const JOINER = String.raw`'(?!\d)|(?<=\d)[.,](?=\d)|(?<=(?<!${LETTER})[a-z])\.(?=[a-z](?!${LETTER}))`;
const SIGN = String.raw`(?<=[a-z])\+\+\d*|(?<=(?<!${LETTER})[a-z])#`;
const OTHER = String.raw`\p{RI}{2}|\S\p{M}*`;
const ATOM = new RegExp(`${LETTER}+|${OTHER}`, "gu");
const ATOM_WITH_SYMBOLS = new RegExp(
  `${LETTER}+(?:(?:${JOINER})${LETTER}+)*(?:${SIGN})?|${OTHER}`,
  "giu",
);
const IS_WORD = /[\p{L}\p{N}\p{Emoji_Presentation}]/u;
const EMOJI_MODIFIER = /[\p{Emoji_Modifier}♀♂]/gu;
const IN_THOUSANDS = /^[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*(?!\d)/;

export class Cutter {
  /**
   * @param {Dictionary} dictionary
   * @param {Rules} rules
   */
  constructor(dictionary, rules) {
    this.dictionary = dictionary;
    this.rules = rules;
  }

  /**
   * The words of some text that has no blanks.
   * @param {string} typed
   * @returns {Word[]}
   */
  words(typed) {
    const text = this.folded(typed);
    for (const whole of [typed, text]) {
      const id = this.dictionary.find(whole);
      if (id >= 0) return [{ text: whole, id, followsPunctuation: false }];
    }
    return this.joined(this.atoms(text));
  }

  /** @param {string} typed */
  folded(typed) {
    const { folding } = this.rules;
    const characters = [...typed.normalize("NFC")];
    return characters
      .map((character) => folding[character] ?? character)
      .join("")
      .normalize("NFC");
  }

  /**
   * @param {string} text
   * @returns {string[]}
   */
  atoms(text) {
    if (!this.rules.symbols) return text.match(ATOM) ?? [];
    const plain = text.replace(/[’ʼ]/g, "'").replace(EMOJI_MODIFIER, "");
    return (plain.match(ATOM_WITH_SYMBOLS) ?? []).flatMap((atom) => this.settled(atom));
  }

  /**
   * The words that an atom with apostrophes or the marks of a number stands for.
   * @param {string} atom
   * @returns {string[]}
   */
  settled(atom) {
    if (this.dictionary.find(atom) >= 0) return [atom];
    const [head, ...rest] = atom.split("'");
    if (head && rest.length) {
      const tail = rest.join("'");
      const { apostrophe, elisions } = this.rules;
      if (tail === "s") return [head];
      if (apostrophe === SPLITS || elisions.includes(head)) return [head, ...this.settled(tail)];
      return [apostrophe === STARTS_SUFFIX ? head : atom.replace(/'s$/, "")];
    }
    const number = atom.replace(/^v(?=\d+\.\d)/, "");
    return [number.replace(IN_THOUSANDS, (digits) => digits.replace(/[.,]/g, ""))];
  }

  /**
   * Takes the longest run of atoms that is a word, again and again.
   * @param {string[]} atoms
   */
  joined(atoms) {
    /** @type {Word[]} */
    const words = [];
    let followsPunctuation = false;
    let start = 0;
    while (start < atoms.length) {
      const { size, text, id } = this.longestWord(atoms.slice(start, start + MOST_ATOMS));
      const isWord = id >= 0 || IS_WORD.test(text);
      if (isWord) words.push({ text, id, followsPunctuation });
      followsPunctuation = !isWord;
      start += size;
    }
    return words;
  }

  /** @param {string[]} atoms */
  longestWord(atoms) {
    for (let size = atoms.length; ; size--) {
      const text = atoms.slice(0, size).join("");
      const id = this.dictionary.find(text);
      if (id >= 0 || size === 1) return { size, text, id };
    }
  }
}
