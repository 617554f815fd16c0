/** What is shown in place of a view that cannot be. */

import { actions, guide, heading } from "../parts/layout.js";
import { link } from "../parts/links.js";

export function missingView() {
  const content = [
    heading("Not in this report"),
    guide("The address may have been cut short, or copied from another report."),
    actions(link({ view: "overview" }, "Go to the overview")),
  ];
  return { content };
}

/** @param {unknown} error */
export function failureView(error) {
  const content = [
    heading("This could not be shown"),
    guide(
      "The file may be damaged, or the browser too old. Ask for the file again, or open it in a ",
      "recent Chrome, Edge, Firefox or Safari.",
    ),
    guide(String(error)),
  ];
  return { content };
}
