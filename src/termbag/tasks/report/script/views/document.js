/** One whole document. */

/** @import { Selection } from "../corpus.js" */
/** @import { View } from "../frame/router.js" */
import { ENTRIES_PER_PAGE, fields } from "../parts/entries.js";
import { actions, guide, heading, quiet } from "../parts/layout.js";
import { buttonLink, documentsLink, link } from "../parts/links.js";
import { documentName } from "../parts/names.js";
import { markStepper } from "../parts/stepper.js";
import { wholeText } from "../parts/text.js";
import { counted, number } from "../parts/wording.js";
import { missingView } from "./trouble.js";

/**
 * @param {Selection} selection
 * @param {number} position
 */
function listLink(selection, position) {
  const page = Math.floor(position / ENTRIES_PER_PAGE);
  return link({ view: "documents", selection, page }, "← Back to the list");
}

/**
 * @param {Selection} selection
 * @param {Uint32Array} rows
 * @param {number} position
 */
function neighbours(selection, rows, position) {
  const step = (/** @type {number} */ by, /** @type {string} */ text) =>
    position + by in rows &&
    buttonLink({ view: "document", selection, row: rows[position + by] }, text);
  return actions(
    step(-1, "Previous document"),
    step(1, "Next document"),
    quiet(`${number(position + 1)} of ${number(rows.length)} in the list`),
  );
}

/** @type {View} */
export async function documentView(corpus, address) {
  const { summary } = corpus;
  const { selection = {}, row } = address;
  const entry = row === undefined ? null : await corpus.read(row, selection);
  if (!entry) return missingView();
  const { rows } = await corpus.find(selection);
  const position = rows.indexOf(entry.row);
  const text = wholeText(entry.pieces);
  const stepper = markStepper(text, address);
  const { duplicates } = entry;
  const copies = duplicates >= 0 ? summary.duplicates.sizes[duplicates] - 1 : 0;
  const content = [
    position >= 0 && actions(listLink(selection, position)),
    heading(documentName(entry)),
    fields(summary, entry),
    copies > 0 &&
      guide(
        "It has ",
        documentsLink(summary, { duplicates }, counted(copies, "near-duplicate")),
        ".",
      ),
    stepper !== null && !selection.query && guide("The topic’s words are marked."),
    stepper?.controls ?? null,
    text,
    position >= 0 && rows.length > 1 && neighbours(selection, rows, position),
  ];
  return { content, arrive: stepper?.reveal };
}
