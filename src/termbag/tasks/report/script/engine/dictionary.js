/** The words that the page knows, commonest first. dictionary.py writes them. */

import { readElement } from "./payload.js";

const SHORTEST_ROOT = 4;
const LONGEST_ENDING = 3;

const encoder = new TextEncoder();

export class Dictionary {
  /** @param {Awaited<ReturnType<typeof readElement>>} sections */
  constructor(sections) {
    this.spellings = sections.strings();
    this.plainer = sections.strings();
    /** Each word's stem, as the number of the commonest word that has it. */
    this.stems = sections.numbers().map((leader, word) => (leader ? leader - 1 : word));
    /** Whether each is a stop word or a bare number, and so no term of the library's. */
    this.isDropped = sections.numbers();
    /** How many documents of the corpus each finds. It is empty if the page holds them all. */
    this.documents = sections.numbers();
  }

  /** @param {Document} page */
  static async read(page) {
    return new Dictionary(await readElement(page, "dictionary"));
  }

  /**
   * The number of the word that is spelled so, or that folds to this. -1 if there is none.
   * @param {string} spelling
   */
  find(spelling) {
    const bytes = encoder.encode(spelling);
    if (!bytes.length) return -1;
    const word = this.spellings.find(bytes);
    return word >= 0 ? word : this.plainer.find(bytes);
  }

  /**
   * The commonest word that differs from this one only in its ending, or "".
   * @param {string} spelling
   */
  alike(spelling) {
    const letters = [...spelling];
    const shortest = Math.max(SHORTEST_ROOT, letters.length - LONGEST_ENDING);
    for (let size = letters.length; size >= shortest; size--) {
      const root = encoder.encode(letters.slice(0, size).join(""));
      const word = this.spellings.find(root, Math.ceil((LONGEST_ENDING * root.length) / size));
      if (word >= 0) return this.spellings.text(word);
    }
    return "";
  }
}
