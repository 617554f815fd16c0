/** Marks the words that one text has and another lacks. */

/** @import { Piece } from "../corpus.js" */

/**
 * The text in words and the runs between them, also in scripts that leave no spaces.
 * @param {string} text
 */
function* segmentsOf(text) {
  const segmenter = new Intl.Segmenter("en", { granularity: "word" });
  // A line at a time, as a browser may copy its whole input for each segment.
  for (const line of text.split(/(?<=\n)/)) yield* segmenter.segment(line);
}

/**
 * @param {string} text
 * @param {string} other
 * @returns {Piece[]}
 */
export function markDifferences(text, other) {
  const known = new Set(Array.from(segmentsOf(other), ({ segment }) => segment.toLowerCase()));
  /** @type {Piece[]} */
  const pieces = [];
  for (const { segment, isWordLike } of segmentsOf(text)) {
    const marked = Boolean(isWordLike) && !known.has(segment.toLowerCase());
    const last = pieces.at(-1);
    if (last?.marked === marked) last.text += segment;
    else pieces.push({ text: segment, marked });
  }
  return pieces;
}
