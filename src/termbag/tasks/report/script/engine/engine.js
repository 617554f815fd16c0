/** Answers a Corpus's questions. It is made once the dictionary and the words are inflated. */

import { Dictionary } from "./dictionary.js";
import { Documents } from "./documents.js";
import { bestFirst, search, selected, sharesOf } from "./finding.js";
import { Stream } from "./matching.js";
import { QueryParser } from "./query.js";
import { knownTotal } from "./totals.js";

/** @typedef {import("../corpus.js").Entry} Entry */
/** @typedef {import("../corpus.js").Found} Found */
/** @typedef {import("../corpus.js").Piece} Piece */
/** @typedef {import("../corpus.js").Selection} Selection */
/** @typedef {import("../corpus.js").Summary} Summary */
/** @typedef {import("./matching.js").Pattern} Pattern */
/** @typedef {import("./query.js").Rules} Rules */

export class Engine {
  /**
   * @param {Summary} summary
   * @param {Rules} rules
   * @param {Dictionary} dictionary
   * @param {Documents} documents
   */
  constructor(summary, rules, dictionary, documents) {
    this.summary = summary;
    this.negators = rules.negators;
    this.dictionary = dictionary;
    this.documents = documents;
    this.parser = new QueryParser(dictionary, rules);
    this.stream = new Stream(documents.offsets, dictionary.stems);
  }

  /**
   * @param {Document} page
   * @param {Summary} summary
   * @param {Rules} rules
   */
  static async read(page, summary, rules) {
    const dictionary = await Dictionary.read(page);
    const documents = await Documents.read(page, summary.columns.length);
    const engine = new Engine(summary, rules, dictionary, documents);
    await engine.stream.fill(page);
    return engine;
  }

  /**
   * @param {Selection} selection
   * @returns {Found}
   */
  find(selection) {
    const { summary, dictionary, documents } = this;
    const query = selection.query?.trim() ? this.parser.parse(selection.query) : null;
    const hits = query && search(this.stream, query, dictionary.spellings, this.negators);
    let found = selected(documents, selection, hits?.scores ?? null);
    if (hits) found = bestFirst(found, hits.scores);
    else if (selection.topic !== undefined) found = bestFirst(found, documents.strengths);
    const isWhole = summary.texts === "whole";
    const total = isWhole ? found.length : knownTotal(summary, dictionary, selection, query);
    const unknown = query?.unknown ?? [];
    // What the page holds none of may still be known to occur.
    const lacking = summary.held ? (hits?.missing ?? []) : unknown;
    const alike = unknown.map((word) => dictionary.alike(this.parser.cutter.folded(word)));
    return {
      rows: found.map((document) => documents.rows[document]),
      total,
      partial: total !== found.length,
      missing: total ? [] : lacking,
      ignored: query?.ignored ?? [],
      forms: hits?.forms ?? [],
      related: [...alike.filter(Boolean), ...(hits?.related ?? [])],
      spread: {
        partial: !isWhole,
        topics: sharesOf(found, documents.facets.topic, summary.topics.length),
        groups: sharesOf(found, documents.facets.group, summary.groups.length),
        periods: sharesOf(found, documents.facets.period, summary.dates?.periods.length ?? 0),
      },
    };
  }

  /**
   * Those of the rows that the page holds, each with its text as `show` gives it.
   * @param {number[]} rows
   * @param {Selection} selection
   * @param {(text: import("./texts.js").Text) => Piece[]} show
   * @returns {Promise<Entry[]>}
   */
  entries(rows, selection, show) {
    const { documents, stream, summary } = this;
    const { spellings } = this.dictionary;
    const patterns = this.patternsToMark(selection);
    const held = rows.map((row) => documents.inRow(row)).filter((document) => document >= 0);
    return Promise.all(
      held.map(async (document) => {
        const { skeleton, id, date, cells } = await documents.stored(document);
        const matches = stream.matches(patterns, document);
        return {
          row: documents.rows[document],
          id,
          topic: documents.facets.topic[document],
          group: documents.facets.group[document],
          period: documents.facets.period[document],
          duplicates: documents.facets.duplicates[document],
          date,
          matches: matches.length,
          pieces: show({ skeleton, words: stream.wordsOf(document), spellings, matches }),
          columns: summary.columns.map((name, index) => ({ name, value: cells[index] })),
        };
      }),
    );
  }

  /**
   * @param {Selection} selection
   * @returns {Pattern[]}
   */
  patternsToMark({ query, topic = -1 }) {
    const topicWords = this.summary.topics[topic]?.words ?? [];
    const queries = query?.trim() ? [query] : topicWords.map((word) => word.query);
    return queries.flatMap((typed) => this.parser.parse(typed).patterns);
  }
}
