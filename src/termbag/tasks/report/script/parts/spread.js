/** Where a list's documents fall among the groups, topics and periods. Each narrows the list. */

/** @import { Selection, Share, Spread, Summary } from "../corpus.js" */
/** @import { Content } from "./elements.js" */
import { barChart } from "./bars.js";
import { element, isolated } from "./elements.js";
import { guide, quiet, section } from "./layout.js";
import { documentsLink } from "./links.js";
import { topicTitle } from "./names.js";
import { shareSeries, timeline } from "./timeline.js";
import { number, share } from "./wording.js";

const MOST_ROWS = 12;
// As in content.css: narrower than this, the panel is above the list, and starts folded.
const BESIDE_THE_LIST = "(width > 56rem)";

/**
 * @param {"Group" | "Topic"} kind
 * @param {Share[]} shares
 * @param {(index: number) => Content} nameOf
 */
function breakdown(kind, shares, nameOf) {
  const present = shares.map((each, index) => ({ ...each, index })).filter((each) => each.found);
  if (present.length === 0) return null;
  const fullest = present.toSorted((a, b) => b.found - a.found).slice(0, MOST_ROWS);
  const inOrder = fullest.toSorted((a, b) => a.index - b.index);
  const rows = inOrder.map(({ found, of, index }) => ({
    name: nameOf(index),
    value: share(found, of),
    numbers: [`${number(found)} of ${number(of)}`],
  }));
  const others = present.length - rows.length;
  return section(
    `By ${kind.toLowerCase()}`,
    barChart([kind, "Found"], rows),
    others > 0 && element("p", {}, quiet(`And ${number(others)} more, with as many or fewer.`)),
  );
}

/**
 * @param {Summary} summary
 * @param {Selection} selection
 * @param {Spread} spread
 */
export function spreadPanel(summary, selection, spread) {
  const { dates } = summary;
  const groupLink = (/** @type {number} */ group) =>
    documentsLink(summary, { ...selection, group }, isolated(summary.groups[group].name));
  const topicLink = (/** @type {number} */ topic) =>
    documentsLink(summary, { ...selection, topic }, topicTitle(summary, topic));
  const hasPeriods = selection.period === undefined && spread.periods.some((each) => each.found);
  const charts = [
    selection.group === undefined && breakdown("Group", spread.groups, groupLink),
    selection.topic === undefined && breakdown("Topic", spread.topics, topicLink),
    hasPeriods &&
      dates &&
      section("Over time", timeline(summary, dates, shareSeries(spread.periods), selection)),
  ];
  if (!charts.some(Boolean)) return null;
  const fold = element(
    "details",
    {},
    element("summary", {}, "Where these documents fall"),
    guide(
      "The longer a bar, the larger their share of the documents there. Choose a name or a ",
      "column to narrow the list.",
      spread.partial && " These counts are of the sample.",
    ),
    charts,
  );
  fold.open = matchMedia(BESIDE_THE_LIST).matches;
  return element("aside", { "aria-label": "Where these documents fall" }, fold);
}
