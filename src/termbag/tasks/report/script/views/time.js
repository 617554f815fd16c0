/** The documents, a chosen word and the topics, over time. */

/** @import { Corpus, Dates, Summary } from "../corpus.js" */
/** @import { View } from "../frame/router.js" */
import { go } from "../frame/history.js";
import { largest } from "../parts/bars.js";
import { element, isolated } from "../parts/elements.js";
import { wordForm } from "../parts/forms.js";
import { card, guide, heading, notice, section } from "../parts/layout.js";
import { documentsLink } from "../parts/links.js";
import { quoted, topicWords } from "../parts/names.js";
import { countSeries, fractions, shareSeries, timeline } from "../parts/timeline.js";
import { counted } from "../parts/wording.js";
import { missingView } from "./trouble.js";

/**
 * @param {Summary} summary
 * @param {Dates} dates
 */
export function volumeChart(summary, dates) {
  const counts = dates.periods.map((period) => period.documents);
  return [
    guide(
      `A column counts one ${dates.unit}’s documents, by their `,
      isolated(dates.column),
      ".",
      summary.texts !== "none" && " Choose one to read them.",
      dates.undated > 0 && ` ${counted(dates.undated, "document has", "documents have")} no date.`,
    ),
    timeline(summary, dates, countSeries(counts), {}),
  ];
}

/**
 * @param {Corpus} corpus
 * @param {Dates} dates
 * @param {string} query
 */
async function wordChart(corpus, dates, query) {
  const { summary } = corpus;
  const { spread, total, rows } = await corpus.find({ query });
  const isDated = spread.periods.some((period) => period.found);
  const sampled =
    spread.partial && notice(`This chart is of a sample of ${counted(summary.held, "document")}.`);
  if (!isDated) return [sampled, element("p", {}, "No dated document has ", quoted(query), ".")];
  return [
    guide(
      `A column is the share of one ${dates.unit}’s documents that have `,
      quoted(query),
      ". It is in ",
      documentsLink(summary, { query }, counted(total ?? rows.length, "document")),
      ".",
    ),
    sampled,
    timeline(summary, dates, shareSeries(spread.periods), { query }),
  ];
}

/**
 * @param {Corpus} corpus
 * @param {Dates} dates
 * @param {string} query
 */
async function wordSection(corpus, dates, query) {
  const follow = (/** @type {string} */ word) => go({ view: "time", word });
  const { form, box } = wordForm("A word to follow over time", "Show", follow);
  box.value = query;
  const chart = query !== "" && (await wordChart(corpus, dates, query));
  return section("A word of your choice", form, chart);
}

/**
 * @param {Summary} summary
 * @param {Dates} dates
 */
function topicSection(summary, dates) {
  const shares = summary.topics.map((_, topic) =>
    dates.periods.map((period) => ({ found: period.topics[topic], of: period.documents })),
  );
  const top = largest(shares.flatMap(fractions));
  const cards = summary.topics.map(({ name }, topic) =>
    card(
      "h3",
      documentsLink(summary, { topic }, name),
      topicWords(summary, topic),
      timeline(summary, dates, shareSeries(shares[topic], top), { topic }),
    ),
  );
  return section(
    "Topics",
    guide(`A column is the topic’s share of one ${dates.unit}’s documents. All have one scale.`),
    element("div", { class: "cards wide" }, cards),
  );
}

/** @type {View} */
export async function timeView(corpus, { word }) {
  const { summary } = corpus;
  const { dates } = summary;
  if (!dates) return missingView();
  const query = word ?? summary.words[0]?.query ?? "";
  const chosen = summary.texts === "none" ? null : await wordSection(corpus, dates, query);
  const content = [
    heading("Over time"),
    volumeChart(summary, dates),
    chosen,
    summary.topics.length > 0 && topicSection(summary, dates),
  ];
  function arrive() {
    if (!word) return;
    chosen?.scrollIntoView({ block: "nearest" });
    // Not the box, for which a phone would cover the chart with its keyboard.
    chosen?.querySelector("button")?.focus({ preventScroll: true });
  }
  return { content, arrive };
}
