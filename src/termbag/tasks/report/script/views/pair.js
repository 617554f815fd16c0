/** The first of a set of near-duplicates, beside one of the others. */

/** @import { Entry, Piece, Summary } from "../corpus.js" */
/** @import { View } from "../frame/router.js" */
import { markDifferences } from "../parts/differences.js";
import { element } from "../parts/elements.js";
import { ENTRIES_PER_PAGE, fields } from "../parts/entries.js";
import { actions, card, guide, heading } from "../parts/layout.js";
import { buttonLink, documentsLink, link } from "../parts/links.js";
import { documentName, setTitle } from "../parts/names.js";
import { plainText, wholeText } from "../parts/text.js";
import { number } from "../parts/wording.js";
import { missingView } from "./trouble.js";

/**
 * @param {Summary} summary
 * @param {Entry} entry
 * @param {Piece[]} pieces
 */
function side(summary, entry, pieces) {
  const name = link({ view: "document", row: entry.row }, documentName(entry));
  return card("h2", name, null, fields(summary, entry), wholeText(pieces));
}

/** @param {Piece[][]} sides */
function verdict(sides) {
  if (sides.flat().some((piece) => piece.marked)) return "Words that the other lacks are marked.";
  if (plainText(sides[0]) === plainText(sides[1])) return "The two texts are exactly the same.";
  return "The two use the same words. They differ in order, repetition, capitals or punctuation.";
}

/** @type {View} */
export async function pairView(corpus, address) {
  const { summary } = corpus;
  const duplicates = address.selection?.duplicates;
  if (duplicates === undefined) return missingView();
  const { rows } = await corpus.find({ duplicates });
  // The first of the set is always on the left.
  const position = Math.max(1, rows.indexOf(address.row ?? -1));
  if (position >= rows.length) return missingView();
  const left = await corpus.read(rows[0], {});
  const right = await corpus.read(rows[position], {});
  if (!left || !right) return missingView();

  const leftText = plainText(left.pieces);
  const rightText = plainText(right.pieces);
  const sides = [markDifferences(leftText, rightText), markDifferences(rightText, leftText)];
  const size = summary.duplicates.sizes[duplicates];
  const page = Math.floor(duplicates / ENTRIES_PER_PAGE);
  const content = [
    actions(link({ view: "duplicates", page }, "← Back to the sets")),
    heading(setTitle(duplicates)),
    guide(verdict(sides)),
    size > 2 &&
      actions(
        position > 1 && buttonLink({ ...address, row: rows[position - 1] }, "Previous pair"),
        position + 1 < rows.length &&
          buttonLink({ ...address, row: rows[position + 1] }, "Next pair"),
        documentsLink(summary, { duplicates }, `All ${number(size)} in the set`),
      ),
    element(
      "div",
      { class: "pair" },
      side(summary, left, sides[0]),
      side(summary, right, sides[1]),
    ),
  ];
  return { content };
}
