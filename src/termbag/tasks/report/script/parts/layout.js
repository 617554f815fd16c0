/** The shapes that views are built from. */

/** @import { Content } from "./elements.js" */
import { element } from "./elements.js";

/**
 * A view's title, which takes the focus when the view opens.
 * @param {...Content} content
 */
export function heading(...content) {
  return element("h1", { tabindex: "-1" }, content);
}

/**
 * Says how to read what follows.
 * @param {...Content} content
 */
export function guide(...content) {
  return element("p", { class: "guide" }, content);
}

/**
 * Says what a reader would otherwise get wrong.
 * @param {...Content} content
 */
export function notice(...content) {
  return element("p", { class: "notice" }, content);
}

/** @param {...Content} content */
export function quiet(...content) {
  return element("span", { class: "quiet" }, content);
}

/** @param {...Content} links */
export function actions(...links) {
  return element("p", { class: "actions" }, links);
}

/**
 * @param {Content} title
 * @param {...Content} content
 */
export function section(title, ...content) {
  return element("section", {}, element("h2", {}, title), content);
}

/**
 * @param {"h2" | "h3"} level
 * @param {Content} title
 * @param {Content} remark Beside the title.
 * @param {...Content} content
 */
export function card(level, title, remark, ...content) {
  const header = element("header", {}, element(level, {}, title), quiet(remark));
  return element("div", { class: "card" }, header, content);
}

/** @param {Content[]} items Each is one element. */
export function chips(items) {
  const listed = items.map((item) => element("li", {}, item));
  return element("ul", { class: "chips" }, listed);
}

/**
 * A table of names, each with its numbers.
 * @param {string[]} headings
 * @param {{ name: Content, numbers: Content[], bar?: Node }[]} rows
 */
export function table(headings, rows) {
  const [names, ...numbers] = headings;
  const hasBars = rows.some((row) => row.bar);
  const head = element(
    "tr",
    {},
    element("th", { scope: "col" }, names),
    hasBars && element("td"),
    numbers.map((text) => element("th", { scope: "col", class: "number" }, text)),
  );
  const body = rows.map((row) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, row.name),
      hasBars && element("td", {}, row.bar ?? null),
      row.numbers.map((value) => element("td", { class: "number" }, value)),
    ),
  );
  const attributes = { class: hasBars ? "bars" : "" };
  return element("table", attributes, element("thead", {}, head), element("tbody", {}, body));
}
