/** Makes elements. A string always becomes text, never markup. */

/**
 * What an element can hold. Lists are flattened, and `false` and `null` are left out.
 * @typedef {Node | string | false | null | Contents} Content
 */
/** @typedef {Array<Content>} Contents */

/**
 * @param {ParentNode} parent
 * @param {Content} content
 */
function append(parent, content) {
  if (Array.isArray(content)) {
    for (const each of content) append(parent, each);
  } else if (content) {
    parent.append(content);
  }
}

/**
 * Replaces what an element holds, and shows it.
 * @param {HTMLElement} parent
 * @param {Content} content
 */
export function fill(parent, content) {
  parent.replaceChildren();
  append(parent, content);
  parent.hidden = false;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...Content} content
 */
export function element(tag, attributes = {}, ...content) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  append(made, content);
  return made;
}

/**
 * An element of the template.
 * @param {"banner" | "sections" | "view" | "foot"} id
 */
export function landmark(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The corpus's own words, kept from reordering ours if they run from right to left.
 * @param {string} text
 */
export function isolated(text) {
  return element("bdi", {}, text);
}

/**
 * @param {string} label What it does, for those who cannot see what it is beside.
 * @param {string} text
 * @param {() => void} act
 */
export function button(label, text, act) {
  const made = element("button", { type: "button", "aria-label": label }, text);
  made.addEventListener("click", act);
  return made;
}
