/** The bar that stays at the top: the report's title and the search box. */

/** @import { Summary } from "../corpus.js" */
import { button, element, fill, landmark } from "../parts/elements.js";
import { wordForm } from "../parts/forms.js";
import { formatAddress, parseAddress } from "./address.js";
import { focusHeading, go } from "./history.js";

/**
 * From a list, a search keeps to the list's topic, group or period.
 * @param {string} query
 */
function search(query) {
  const { view, selection } = parseAddress(location.hash);
  const filters = view === "documents" ? selection : {};
  go({ view: "documents", selection: { ...filters, query } });
}

function searchForm() {
  const { form, box } = wordForm("Search the documents", "Search", search);
  form.setAttribute("role", "search");
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement;
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
  return form;
}

/** @param {Summary} summary */
export function showBanner(summary) {
  const skip = button("Skip to the content", "Skip to the content", focusHeading);
  skip.className = "skip";
  const href = formatAddress({ view: "overview" });
  const home = element("a", { class: "home", href, dir: "auto" }, summary.title);
  fill(landmark("banner"), [skip, home, summary.texts !== "none" && searchForm()]);
}

/** @param {string} query */
export function showQuery(query) {
  const box = landmark("banner").querySelector("input");
  if (box) box.value = query;
}
