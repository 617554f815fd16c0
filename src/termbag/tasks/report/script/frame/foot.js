/** The foot: what the file holds, and how it was made. */

/** @import { Summary } from "../corpus.js" */
import { element, fill, landmark } from "../parts/elements.js";
import { number } from "../parts/wording.js";

/** @param {Summary} summary */
function holdings({ texts, held, facts }) {
  if (texts === "whole") return "This file holds the whole text of every document.";
  if (texts === "none") return "This file holds words and counts, but no document’s text.";
  const sample = `${number(held)} of the ${number(facts.documents)} documents`;
  return `This file holds the texts of a sample: ${sample}.`;
}

/** @param {Summary} summary */
export function showFoot(summary) {
  fill(landmark("foot"), [
    element("p", {}, holdings(summary), " It works offline and sends nothing anywhere."),
    element("p", {}, "Made with termbag. ", summary.settings),
  ]);
}
