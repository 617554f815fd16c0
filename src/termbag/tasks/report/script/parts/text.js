/** A document's text, with its marks. */

/** @import { Piece } from "../corpus.js" */
import { element } from "./elements.js";

const BLANK_LINES = /\r?\n(?:[ \t]*\r?\n)+/;
// The lengths of a line that was broken only because it had reached the margin.
const SHORTEST_FULL_LINE = 50;
const LONGEST_FULL_LINE = 80;

/** @param {Piece} piece */
function written({ text, marked }) {
  return marked ? element("mark", {}, text) : text;
}

/** @param {Piece[]} pieces */
export function plainText(pieces) {
  return pieces.map((piece) => piece.text).join("");
}

/** @param {Piece[]} pieces */
function isBlank(pieces) {
  return pieces.every((piece) => piece.text.trim() === "");
}

function emptyText() {
  return element("p", { class: "quiet" }, "This document is empty.");
}

/** @param {Piece[]} pieces */
export function snippet(pieces) {
  return isBlank(pieces) ? emptyText() : element("p", { dir: "auto" }, pieces.map(written));
}

/** @param {Piece[]} pieces */
function paragraphsOf(pieces) {
  /** @type {Piece[][]} */
  const paragraphs = [[]];
  for (const piece of pieces) {
    // A phrase that runs over a blank line stays one mark.
    const [first, ...others] = piece.marked ? [piece.text] : piece.text.split(BLANK_LINES);
    paragraphs[paragraphs.length - 1].push({ ...piece, text: first });
    for (const text of others) paragraphs.push([{ text, marked: false }]);
  }
  return paragraphs;
}

/**
 * Such a paragraph, as in a plain-text book, is wrapped afresh to suit the screen.
 * @param {Piece[]} paragraph
 */
function isHardWrapped(paragraph) {
  const broken = plainText(paragraph).split("\n").slice(0, -1);
  const isFull = (/** @type {string} */ line) =>
    line.length >= SHORTEST_FULL_LINE && line.length <= LONGEST_FULL_LINE;
  return broken.length > 0 && broken.every(isFull);
}

/**
 * Each paragraph runs in its own direction.
 * @param {Piece[]} pieces
 */
export function wholeText(pieces) {
  const paragraphs = paragraphsOf(pieces).map((paragraph) => {
    const made = element("p", { dir: "auto" }, paragraph.map(written));
    made.classList.toggle("hard-wrapped", isHardWrapped(paragraph));
    return made;
  });
  return element("div", { class: "text" }, isBlank(pieces) ? emptyText() : paragraphs);
}
