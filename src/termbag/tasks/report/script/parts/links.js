/** Links within the report. */

/** @import { Selection, Summary, Term } from "../corpus.js" */
/** @import { Address } from "../frame/address.js" */
/** @import { Content } from "./elements.js" */
import { formatAddress } from "../frame/address.js";
import { element, isolated } from "./elements.js";

/**
 * @param {Address} address
 * @param {...Content} content
 */
export function link(address, ...content) {
  return element("a", { href: formatAddress(address) }, content);
}

/**
 * @param {Address} address
 * @param {string} text
 */
export function buttonLink(address, text) {
  return element("a", { href: formatAddress(address), class: "button" }, text);
}

/**
 * Leads to the documents behind something. In a report without texts it is plain text.
 * @param {Summary} summary
 * @param {Selection} selection
 * @param {...Content} content
 */
export function documentsLink(summary, selection, ...content) {
  if (summary.texts === "none") return element("span", {}, content);
  return link({ view: "documents", selection }, content);
}

/**
 * @param {Summary} summary
 * @param {Term} term
 * @param {Selection} [within]
 */
export function termLink(summary, term, within = {}) {
  return documentsLink(summary, { ...within, query: term.query }, isolated(term.text));
}
