/** Takes the reader from mark to mark in a text. */

/** @import { Address } from "../frame/address.js" */
import { amend } from "../frame/history.js";
import { button, element } from "./elements.js";
import { counted, number } from "./wording.js";

/**
 * The address follows the reader, so a copy of it opens at the same mark.
 * @param {HTMLElement} text
 * @param {Address} address
 */
export function markStepper(text, address) {
  const marks = text.querySelectorAll("mark");
  if (marks.length === 0) return null;
  const status = element("output", {}, counted(marks.length, "match", "matches"));
  let current = -1;

  /** @param {number} mark */
  function choose(mark) {
    marks[current]?.removeAttribute("aria-current");
    current = mark;
    marks[current].setAttribute("aria-current", "true");
    status.textContent = `Match ${number(current + 1)} of ${number(marks.length)}`;
  }

  function reveal() {
    marks[current]?.scrollIntoView({ block: "center" });
  }

  /** @param {number} mark */
  function moveTo(mark) {
    choose(mark);
    reveal();
    amend({ ...address, mark });
  }

  if (address.mark !== undefined && address.mark in marks) choose(address.mark);
  const controls = element(
    "div",
    { class: "stepper", role: "group", "aria-label": "Matches" },
    status,
    button("Previous match", "↑ Previous", () =>
      moveTo((current > 0 ? current : marks.length) - 1),
    ),
    button("Next match", "↓ Next", () => moveTo((current + 1) % marks.length)),
  );
  return { controls, reveal };
}
