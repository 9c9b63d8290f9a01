// A *subject* is what a mark can stand for: a word, a group, a level or a scale. app/state/subjects.py numbers them.

/**
 * @typedef {object} SubjectTable
 * @property {string[]} names How a link names each.
 * @property {Record<string, string>} labels By number, those that are shown under another name.
 * @property {number} words How many words there are. The groups follow them, and the levels follow the groups.
 * @property {[first: number, after: number][]} spans The words of each group.
 * @property {number} first_scale
 */
/** @typedef {{ table: SubjectTable, name: string }} KeptHighlight */

/** One subject that is picked out. */
export class Highlight {
  /** @param {KeptHighlight | null | undefined} kept */
  static of(kept) {
    return kept ? new Highlight(kept.table, kept.table.names.indexOf(kept.name)) : null;
  }

  /**
   * @param {SubjectTable} table
   * @param {number} subject
   */
  constructor(table, subject) {
    this.table = table;
    this.subject = subject;
    this.span = this.#spanOf(subject);
  }

  /**
   * Whether a mark keeps its colour. A word or a group fades only marks of words and groups, a level only those
   * of levels, and a scale only those of scales.
   * @param {number} subject NaN if the mark has none.
   * @param {number} partner Its second subject, such as the column of a cell or the other end of an edge.
   */
  keeps(subject, partner) {
    const kind = this.#kindOf(this.subject);
    const spans = [subject, partner].filter((one) => this.#kindOf(one) === kind).map((one) => this.#spanOf(one));
    const [first, after] = this.span;
    // So a word keeps its whole row and column, and a group keeps its own block.
    return spans.every(([a, b]) => a < after && first < b) || spans.some(([a, b]) => a <= first && after <= b);
  }

  /** @param {number} subject */
  #kindOf(subject) {
    const { words, spans, first_scale: firstScale } = this.table;
    if (Number.isNaN(subject)) return "none";
    if (subject < words + spans.length) return "words";
    return subject < firstScale ? "level" : "scale";
  }

  /**
   * A group spans its words. Any other subject spans just its own number.
   * @param {number} subject
   */
  #spanOf(subject) {
    return this.table.spans[subject - this.table.words] ?? [subject, subject + 1];
  }
}
