/** A chart with a column for each period. The same numbers are folded below it as a table. */

/** @import { Dates, Selection, Share, Summary } from "../corpus.js" */
import { largest, sized } from "./bars.js";
import { element } from "./elements.js";
import { table } from "./layout.js";
import { documentsLink } from "./links.js";
import { counted, number, percentage, share } from "./wording.js";

const MOST_AXIS_NAMES = 8;

/**
 * @typedef {object} Series
 * @property {number[]} values One for each period.
 * @property {string[]} labels Each value in words.
 * @property {number} top The value of a full column.
 * @property {string} scale The top in words.
 */

/**
 * @param {number[]} counts
 * @returns {Series}
 */
export function countSeries(counts) {
  const top = largest(counts);
  return { values: counts, labels: counts.map(number), top, scale: counted(top, "document") };
}

/** @param {Share[]} shares */
export function fractions(shares) {
  return shares.map(({ found, of }) => share(found, of));
}

/**
 * @param {Share[]} shares
 * @param {number} [top] For charts that are to be compared.
 * @returns {Series}
 */
export function shareSeries(shares, top = largest(fractions(shares))) {
  const values = fractions(shares);
  const labels = shares.map(
    ({ found, of }, period) => `${number(found)} of ${number(of)} (${percentage(values[period])})`,
  );
  return { values, labels, top, scale: percentage(top) };
}

/**
 * Names the first and last periods, and evenly spaced ones between where there is room.
 * @param {Dates["periods"]} periods
 */
function axis(periods) {
  const last = periods.length - 1;
  const step = Math.ceil(periods.length / MOST_AXIS_NAMES);
  const names = periods.map(({ name }, period) => {
    if (period === 0 || period === last) return element("span", {}, name);
    const isNamed = period % step === 0 && last - period >= step;
    return element("span", { class: "minor" }, isNamed && name);
  });
  return element("div", { class: periods.length > 3 ? "axis crowded" : "axis" }, names);
}

/**
 * @param {Summary} summary
 * @param {Dates} dates
 * @param {Series} series
 * @param {Selection} selection A column leads to those of these documents that are in its period.
 */
export function timeline(summary, { periods, unit }, series, selection) {
  const columns = periods.map(({ name }, period) => {
    const column = sized("column", share(series.values[period], series.top));
    const made = documentsLink(summary, { ...selection, period }, column);
    made.title = `${name}: ${series.labels[period]}`;
    // The keyboard reaches the same links in the table, which it can also pass in one step.
    made.tabIndex = -1;
    return made;
  });
  const rows = periods.map(({ name }, period) => ({
    name: documentsLink(summary, { ...selection, period }, name),
    numbers: [series.labels[period]],
  }));
  const drawing = element(
    "div",
    { "aria-hidden": "true" },
    element("div", { class: "scale" }, `The dashed line is at ${series.scale}`),
    element("div", { class: "plot" }, columns),
    axis(periods),
  );
  const numbers = element(
    "details",
    {},
    element("summary", {}, `The numbers for each ${unit}`),
    table(["Period", "Documents"], rows),
  );
  return element("figure", { class: "timeline" }, drawing, numbers);
}
