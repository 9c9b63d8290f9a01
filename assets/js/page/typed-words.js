// Cuts what is typed into the recorder into words, each with the time of its first key.

/** @typedef {[text: string, onset: number]} Answer The onset is in milliseconds. */

const PUNCTUATION = /[,，、;；。]/;
const TOKEN = /[^\s,，、;；。]+/g;

export class TypedWords {
  /** @type {number[]} When each of the words that are still in the box was begun. */
  #onsets = [];

  /** @param {string[]} phrases The entries of the list that have a space in them, such as "mustard greens". */
  constructor(phrases) {
    this.phrases = phrases.map((phrase) => phrase.toLowerCase().split(/\s+/).join(" "));
  }

  /**
   * Note when each word in the box was begun. Call this at every key.
   * @param {string} text
   * @param {number} now
   */
  noteOnsets(text, now) {
    this.#onsets = [...text.matchAll(TOKEN)].map((_, index) => this.#onsets[index] ?? now);
  }

  /**
   * Take out the words that are complete. A comma ends a word. So does a space, unless a phrase of the list goes on.
   * @param {string} text
   * @param {{ now: number, isEntered: boolean }} options `isEntered` says that no more is coming.
   * @returns {{ answers: Answer[], rest: string }} `rest` stays in the box.
   */
  take(text, { now, isEntered }) {
    this.noteOnsets(text, now);
    /** @type {Answer[]} */
    const answers = [];
    let rest = text;
    for (;;) {
      const tokens = [...rest.matchAll(TOKEN)];
      if (!tokens.length) return { answers, rest: "" };
      rest = rest.slice(tokens[0].index);
      const [clause, ...laterClauses] = rest.split(PUNCTUATION);
      const count = this.#wordsInFirstAnswer(clause, isEntered || laterClauses.length > 0);
      if (!count) return { answers, rest };
      const taken = tokens.slice(0, count).map(([token]) => token);
      answers.push([taken.join(" "), this.#onsets.splice(0, count)[0]]);
      rest = rest.slice(tokens[count - 1].index - tokens[0].index + taken[count - 1].length);
    }
  }

  /**
   * How many words make the first answer, or 0 if that depends on what is typed next.
   * @param {string} clause Text without punctuation.
   * @param {boolean} isClosed
   */
  #wordsInFirstAnswer(clause, isClosed) {
    const typed = clause.toLowerCase().replace(/\s+/g, " ");
    const mayGoOn = !typed.includes(" ") || this.phrases.some((phrase) => phrase.startsWith(typed));
    if (!isClosed && mayGoOn) return 0;
    const whole = this.phrases.filter((phrase) => `${typed}${isClosed ? " " : ""}`.startsWith(`${phrase} `));
    return Math.max(1, ...whole.map((phrase) => phrase.split(" ").length));
  }
}
