/**
 * What the reader is looking at, as the end of the page's address: `#/documents?query=tea&page=2`.
 * Numbers count from 1 there, as the page shows them, and from 0 in the script.
 */

/** @import { Selection } from "../corpus.js" */

/**
 * @typedef {object} Address
 * @property {string} view
 * @property {Selection} [selection]
 * @property {number} [page] Of a list.
 * @property {number} [row] The document that is open.
 * @property {number} [mark] The match in it that the reader has reached.
 * @property {string} [word] What is followed over time.
 */

export const FILTERS = /** @type {const} */ (["topic", "group", "period", "duplicates"]);
const PLACES = /** @type {const} */ (["page", "row", "mark"]);

/** @param {Address} address */
export function formatAddress(address) {
  const { selection = {} } = address;
  const fields = new URLSearchParams();
  if (selection.query) fields.set("query", selection.query);
  if (address.word) fields.set("word", address.word);
  const indexes = { ...selection, ...address };
  for (const name of [...FILTERS, ...PLACES]) {
    const index = indexes[name];
    if (index !== undefined) fields.set(name, String(index + 1));
  }
  const text = fields.toString();
  return text ? `#/${address.view}?${text}` : `#/${address.view}`;
}

/**
 * @template {string} Name
 * @param {URLSearchParams} fields
 * @param {readonly Name[]} names
 */
function indexesIn(fields, names) {
  /** @type {Partial<Record<Name, number>>} */
  const indexes = {};
  for (const name of names) {
    const digits = fields.get(name) ?? "";
    if (/^\d+$/.test(digits)) indexes[name] = Number(digits) - 1;
  }
  return indexes;
}

/**
 * @param {string} hash
 * @returns {Address}
 */
export function parseAddress(hash) {
  const [, view, rest] = /^#\/([^?]*)\??(.*)$/.exec(hash) ?? [];
  const fields = new URLSearchParams(rest);
  /** @type {Selection} */
  const selection = indexesIn(fields, FILTERS);
  const query = fields.get("query")?.trim();
  if (query) selection.query = query;
  const word = fields.get("word")?.trim();
  return { view: view || "overview", selection, word, ...indexesIn(fields, PLACES) };
}
