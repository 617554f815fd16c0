/** Rebuilds a text from its words and its skeleton, which kernels/report.py describes. */

import { textOf } from "./payload.js";

/** @typedef {import("../corpus.js").Piece} Piece */
/** @typedef {import("./payload.js").Strings} Strings */

/**
 * @typedef {object} Text
 * @property {Uint8Array} skeleton
 * @property {Uint32Array} words
 * @property {Strings} spellings
 * @property {[number, number][]} matches The first and last word of each, in order.
 */

const CAPITALIZED = 0xfe;
const IN_CAPITALS = 0xfd;
const SPELLED_OUT = 0xfc; // and the least of the markers that stand for a word
const END_OF_SPELLING = 0xfb;

const SMALL_A = 0x61;
const SMALL_Z = 0x7a;
const LOWER_CASE = 0x20;

const WORDS_BEFORE = 12;
const SNIPPET_WORDS = 40;
const LONGEST_PIECE = 400; // characters, in a snippet

/**
 * @param {Uint8Array} bytes
 * @param {number} start
 * @param {number} stop
 */
function toCapitals(bytes, start, stop) {
  for (let at = start; at < stop; at++) {
    if (bytes[at] >= SMALL_A && bytes[at] <= SMALL_Z) bytes[at] -= LOWER_CASE;
  }
}

/**
 * Where in a skeleton a word's marker is. Past the last word, the skeleton's end.
 * @param {Uint8Array} skeleton
 * @param {number} word
 */
function markerOf(skeleton, word) {
  let seen = 0;
  for (let at = 0; at < skeleton.length; at++) {
    if (skeleton[at] >= SPELLED_OUT && seen++ === word) return at;
  }
  return skeleton.length;
}

/**
 * The UTF-8 from the word `from` up to the word `to`, and where each of those words is in it.
 * @param {Text} text
 * @param {number} from
 * @param {number} to
 */
function rebuilt({ skeleton: whole, words, spellings }, from, to) {
  const skeleton = whole.subarray(from && markerOf(whole, from), markerOf(whole, to));
  const ids = words.subarray(from, to);
  const bytes = new Uint8Array(ids.reduce((sum, id) => sum + spellings.sizes[id], skeleton.length));
  const starts = new Uint32Array(ids.length);
  const stops = new Uint32Array(ids.length);
  let size = 0;
  let word = 0;
  for (const byte of skeleton) {
    if (byte < END_OF_SPELLING) {
      bytes[size++] = byte;
    } else if (byte === SPELLED_OUT) {
      starts[word] = size;
    } else if (byte === END_OF_SPELLING) {
      stops[word++] = size;
    } else {
      const spelling = spellings.bytes(ids[word]);
      bytes.set(spelling, size);
      if (byte === CAPITALIZED) toCapitals(bytes, size, size + 1);
      if (byte === IN_CAPITALS) toCapitals(bytes, size, size + spelling.length);
      starts[word] = size;
      size += spelling.length;
      stops[word++] = size;
    }
  }
  return { bytes: bytes.subarray(0, size), starts, stops };
}

/**
 * @param {Text} text
 * @param {number} from
 * @param {number} to
 */
function piecesBetween(text, from, to) {
  const { bytes, starts, stops } = rebuilt(text, from, to);
  /** @type {Piece[]} */
  const pieces = [];
  let done = 0;
  /** @type {(stop: number, marked: boolean) => void} */
  const addUpTo = (stop, marked) => {
    if (stop <= done) return;
    pieces.push({ text: textOf(bytes.subarray(done, stop)), marked });
    done = stop;
  };
  for (const [first, last] of text.matches) {
    if (first >= to) break;
    addUpTo(starts[first - from], false);
    addUpTo(stops[Math.min(last, to - 1) - from], true);
  }
  addUpTo(bytes.length, false);
  return pieces;
}

/** @param {Text} text */
export function wholeText(text) {
  return piecesBetween(text, 0, text.words.length);
}

/**
 * A few lines around the first match, or from the start.
 * @param {Text} text
 */
export function snippetOf(text) {
  const length = text.words.length;
  const firstMatch = text.matches[0]?.[0] ?? 0;
  const from = Math.max(0, Math.min(firstMatch - WORDS_BEFORE, length - SNIPPET_WORDS));
  const to = Math.min(length, from + SNIPPET_WORDS);
  const pieces = piecesBetween(text, from, to).map(onOneLine);
  if (from > 0) pieces.unshift({ text: "… ", marked: false });
  if (to < length) pieces.push({ text: "…", marked: false });
  return pieces;
}

/** @param {Piece} piece */
function onOneLine({ text, marked }) {
  const line = text.replace(/\s+/g, " ");
  if (line.length <= LONGEST_PIECE) return { text: line, marked };
  const start = line.slice(0, LONGEST_PIECE / 2).replace(/\p{Surrogate}$/u, "");
  const end = line.slice(-LONGEST_PIECE / 2).replace(/^\p{Surrogate}/u, "");
  return { text: `${start} … ${end}`, marked };
}
