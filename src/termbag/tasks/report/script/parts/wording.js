/** Numbers, dates and lists, as the page's English writes them. */

const NUMBERS = new Intl.NumberFormat("en");
const PERCENTAGES = new Intl.NumberFormat("en", { style: "percent" });
const SMALL_PERCENTAGES = new Intl.NumberFormat("en", {
  style: "percent",
  maximumSignificantDigits: 1,
});
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** @param {number} value */
export function number(value) {
  return NUMBERS.format(value);
}

/**
 * "1 topic", "2 topics".
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function share(part, whole) {
  return whole ? part / whole : 0;
}

/**
 * Never rounds some to none, or most to all.
 * @param {number} fraction
 */
export function percentage(fraction) {
  if (fraction < 0.01) return SMALL_PERCENTAGES.format(fraction);
  if (fraction > 0.99 && fraction < 1) return ">99%";
  return PERCENTAGES.format(fraction);
}

/** @param {string} date As 2026-03-01. */
export function day(date) {
  return DAYS.format(new Date(date));
}

/**
 * "a, b and c".
 * @template Item
 * @param {Item[]} items
 * @returns {(Item | string)[]}
 */
export function series(items, conjunction = "and") {
  return items.flatMap((item, index) => {
    if (index === 0) return [item];
    return [index < items.length - 1 ? ", " : ` ${conjunction} `, item];
  });
}
