/** A box to type words in. */

import { element } from "./elements.js";

/**
 * @param {string} label
 * @param {string} action The button's text.
 * @param {(words: string) => void} submit
 */
export function wordForm(label, action, submit) {
  const box = element("input", {
    type: "search",
    dir: "auto",
    autocomplete: "off",
    autocapitalize: "off",
    "aria-label": label,
    placeholder: label,
  });
  const form = element("form", {}, box, element("button", {}, action));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(box.value.trim());
  });
  return { form, box };
}
