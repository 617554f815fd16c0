/** The documents that the page holds, numbered from 0 in the corpus's order. See holding.py. */

import { offsetsOf, readElement } from "./payload.js";

/** @typedef {import("./payload.js").Strings} Strings */

export const FACETS = /** @type {const} */ (["topic", "group", "period", "duplicates"]);

/**
 * How many of the numbers, which are in order, are at most `limit`.
 * @param {Uint32Array} numbers
 * @param {number} limit
 */
function countUpTo(numbers, limit) {
  let low = 0;
  let high = numbers.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Documents {
  /**
   * @param {Document} page
   * @param {Awaited<ReturnType<typeof readElement>>} sections
   * @param {number} columns How many were kept.
   */
  constructor(page, sections, columns) {
    const facet = () => new Int32Array(sections.numbers()).map((code) => code - 1);
    this.page = page;
    this.columns = columns;
    /** Each one's row in the corpus. */
    this.rows = offsetsOf(sections.numbers()).subarray(1);
    /** Where each one's words start. */
    this.offsets = offsetsOf(sections.numbers());
    this.blockStarts = offsetsOf(sections.numbers());
    this.facets = { topic: facet(), group: facet(), period: facet(), duplicates: facet() };
    /** How well each fits its topic. */
    this.strengths = facet();
    /** @type {Map<number, Promise<Strings[]>>} */
    this.blocks = new Map();
  }

  /**
   * @param {Document} page
   * @param {number} columns
   */
  static async read(page, columns) {
    return new Documents(page, await readElement(page, "documents"), columns);
  }

  /**
   * The document in a row of the corpus, or -1 if it is not held.
   * @param {number} row
   */
  inRow(row) {
    const document = countUpTo(this.rows, row) - 1;
    return this.rows[document] === row ? document : -1;
  }

  /** @param {number} document */
  async stored(document) {
    const number = countUpTo(this.blockStarts, document) - 1;
    const block = this.blocks.get(number) ?? this.readBlock(number);
    this.blocks.set(number, block);
    const [skeletons, ...columns] = await block;
    const index = document - this.blockStarts[number];
    const [id, date, ...cells] = columns.map((column) => column.text(index));
    return { skeleton: skeletons.bytes(index), id, date, cells };
  }

  /** @param {number} number */
  async readBlock(number) {
    const sections = await readElement(this.page, `texts-${number}`);
    const own = [sections.strings(), sections.strings(), sections.strings()];
    return [...own, ...Array.from({ length: this.columns }, () => sections.strings())];
  }
}
