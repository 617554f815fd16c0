/** The bar that stays at the top: the report's title and the search box. */

/** @import { Summary } from "../corpus.js" */
/** @import { Address } from "./address.js" */
import { button, element, fill, landmark } from "../parts/elements.js";
import { wordForm } from "../parts/forms.js";
import { formatAddress, parseAddress } from "./address.js";
import { focusHeading, go } from "./history.js";

const LABEL = "Search the documents";

/**
 * From a list, a search keeps to the list's topic, group or period.
 * @param {Address} address
 */
function filtersOf({ view, selection = {} }) {
  const { query: _, ...filters } = selection;
  return view === "documents" ? filters : {};
}

/** @param {string} query */
function search(query) {
  go({ view: "documents", selection: { ...filtersOf(parseAddress(location.hash)), query } });
}

function searchForm() {
  const { form, box } = wordForm(LABEL, "Search", search);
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

/** @param {Address} address */
export function showQuery(address) {
  const box = landmark("banner").querySelector("input");
  if (!box) return;
  const isNarrowed = Object.keys(filtersOf(address)).length > 0;
  box.value = address.selection?.query ?? "";
  box.placeholder = isNarrowed ? "Search this list" : LABEL;
}
