/** Bar charts. Each is a table, so its text can be selected, searched and read aloud. */

/** @import { Content } from "./elements.js" */
import { element } from "./elements.js";
import { table } from "./layout.js";
import { share } from "./wording.js";

/**
 * @param {"bar" | "column"} shape
 * @param {number} size From 0 to 1.
 */
export function sized(shape, size) {
  const made = element("div", { class: shape });
  made.style.setProperty("--size", String(size));
  return made;
}

/** @param {number[]} values */
export function largest(values) {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

/**
 * A thin bar that shows a part of the whole.
 * @param {number} fraction
 */
export function meter(fraction) {
  return element("div", { class: "meter" }, sized("bar", fraction));
}

/**
 * @param {string[]} headings
 * @param {{ name: Content, value: number, numbers: Content[] }[]} rows
 */
export function barChart(headings, rows) {
  const longest = largest(rows.map((row) => row.value));
  const drawn = rows.map((row) => ({ ...row, bar: sized("bar", share(row.value, longest)) }));
  return table(headings, drawn);
}
