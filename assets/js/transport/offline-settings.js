// The state of one view of an offline file, and its link. Every value is a text from the file's grid.
// This reads links as app/state/link.py does, and tests/cases/links.json holds both to the same results.

import { nearestIndex } from "../numbers.js";

/** @import { Setting, Values } from "../protocol.js" */
/**
 * @typedef {{ values: Values, pauses: string[] }} Settings `pauses` has one for each position of the grid.
 * @typedef {object} OfflineRules
 * @property {Record<string, { order: number, has_slider: boolean }>} keys
 * @property {Record<string, string[]>} grid The values that each movable key can take.
 * @property {Values} values Those with which the file was saved.
 * @property {string[]} pauses Likewise.
 * @property {Settings} [defaults] The article's own, from which the exercises start.
 */

/** @type {Values} */
const SWITCH_WORDS = { true: "1", false: "0" };

/**
 * The settings of a query, in the order in which they must be applied. Of a key that is given twice, the last counts.
 * @param {string} query
 * @param {OfflineRules["keys"]} keys
 * @returns {Setting[]}
 */
export function settingsInOrder(query, keys) {
  const known = [...new Map(new URLSearchParams(query))].filter(([key]) => Object.hasOwn(keys, key));
  return known.sort(([first], [second]) => keys[first].order - keys[second].order);
}

/**
 * "1,000" is a thousand, as captions print it. Any other comma is a decimal comma.
 * @param {string} text
 */
function readNumber(text) {
  const hasThousands = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
  return text ? Number(text.replaceAll(",", hasThousands ? "" : ".")) : Number.NaN;
}

export class OfflineSettings {
  /** @param {OfflineRules} rules */
  constructor(rules) {
    this.rules = rules;
    this.current = this.#saved();
    /** @type {Settings | "saved" | null} "saved" is the pin with which the file was made. */
    this.pin = this.#savedPin();
  }

  /**
   * The index of the chosen position among those of the grid.
   * @param {Settings} settings
   */
  positionIndex(settings) {
    return this.rules.grid.position.indexOf(settings.values.position);
  }

  /** The text of every key. */
  values() {
    const { values, pauses } = this.current;
    const chosen = this.positionIndex(this.current);
    const otherPauses = pauses.filter((_, index) => index !== chosen);
    const pin = this.pin ? JSON.stringify(this.pin) : "";
    return { ...values, latency: pauses[chosen], pauses: otherPauses.join(), pin };
  }

  /**
   * Apply a setting, or one of the commands "reopen" and "reset". A bad value changes nothing.
   * @param {string} key
   * @param {string} text
   */
  change(key, text) {
    if (key === "reopen") {
      this.current = this.#saved();
      this.pin = this.#savedPin();
      for (const setting of settingsInOrder(text, this.rules.keys)) this.change(...setting);
    } else if (key === "reset") {
      if (text !== "keep_pin") this.pin = this.#savedPin();
      const { values, pauses } = (text === "keep_pin" && this.rules.defaults) || this.#saved();
      this.current = { values: { ...this.rules.values, ...values }, pauses };
    } else if (key === "pin") {
      if (text === "now") this.pin = structuredClone(this.current);
      else this.pin = text ? this.#withAll(this.#saved(), text) : null;
    } else {
      this.current = this.withValue(this.current, key, text);
    }
  }

  /**
   * A copy of some settings, with one key changed.
   * @param {Settings} settings
   * @param {string} key
   * @param {string} text
   * @returns {Settings}
   */
  withValue(settings, key, text) {
    const values = { ...settings.values };
    const pauses = [...settings.pauses];
    /** @type {(index: number, pause: string) => void} */
    const setPause = (index, pause) => {
      if (index in pauses) pauses[index] = this.#onGrid("latency", pause) ?? pauses[index];
    };
    if (key === "latency") {
      setPause(this.positionIndex(settings), text);
    } else if (key === "pauses" && text) {
      // Either "2:3.5,4:1", or the pause of every position in turn.
      for (const [index, item] of text.split(",").entries()) {
        const [position, pause] = item.split(":");
        if (pause === undefined) setPause(index, item);
        else setPause(this.rules.grid.position.indexOf(position.trim()), pause);
      }
    } else if (Object.hasOwn(this.rules.grid, key)) {
      values[key] = this.#onGrid(key, text) ?? values[key];
    }
    return { values, pauses };
  }

  /**
   * The link to the present settings.
   * @param {string} address The query that is in the address bar now.
   * @returns {string | undefined} Nothing, if an empty address can stay empty.
   */
  query(address) {
    const { step } = this.current.values;
    const settings = this.#differences(this.current, this.#saved());
    if (step !== "0") settings.unshift(["step", step]);
    if (this.pin !== this.#savedPin()) settings.push(["pin", this.#pinQuery()]);
    for (const [key, text] of new URLSearchParams(address)) {
      if (key === "figure" || key === "controls") settings.push([key, text]);
    }
    return settings.length || address ? String(new URLSearchParams(settings)) : undefined;
  }

  #pinQuery() {
    if (!this.pin || this.pin === "saved") return "";
    // ρ is always named, because an empty query means no pin.
    const settings = { rho: this.pin.values.rho, ...Object.fromEntries(this.#differences(this.pin, this.#saved())) };
    return String(new URLSearchParams(settings));
  }

  /** @returns {Settings} */
  #saved() {
    return { values: { ...this.rules.values }, pauses: [...this.rules.pauses] };
  }

  /** @returns {"saved" | null} */
  #savedPin() {
    return this.rules.values.pin ? "saved" : null;
  }

  /**
   * @param {Settings} settings
   * @param {string} query
   */
  #withAll(settings, query) {
    return settingsInOrder(query, this.rules.keys).reduce(
      (sofar, setting) => this.withValue(sofar, ...setting),
      settings,
    );
  }

  /**
   * @param {Settings} settings
   * @param {Settings} base
   */
  #differences(settings, base) {
    const keys = Object.keys(this.rules.grid).filter((key) => settings.values[key] !== base.values[key]);
    /** @type {Setting[]} */
    const found = keys.map((key) => [key, settings.values[key]]);
    if (String(settings.pauses) !== String(base.pauses)) found.push(["pauses", String(settings.pauses)]);
    return found;
  }

  /**
   * The grid's value for a text. A slider's number goes to the nearest one, and any other must match.
   * @param {string} key
   * @param {string} given
   */
  #onGrid(key, given) {
    const options = this.rules.grid[key];
    const text = given.trim();
    if (options.includes(text)) return text;
    const number = readNumber(text);
    const numbers = options.filter((option) => Number.isFinite(readNumber(option)));
    if (Number.isFinite(number) && this.rules.keys[key].has_slider) return numbers[nearestIndex(numbers, number)];
    if (Number.isFinite(number)) return numbers.find((option) => Number(option) === number);
    /** @param {string} word */
    const fold = (word) => word.toLowerCase().replace(/\s+/g, "");
    if (key === "word" || key === "highlight") return options.find((word) => fold(word) === fold(text));
    return options.find((option) => option === SWITCH_WORDS[fold(text)]);
  }
}
