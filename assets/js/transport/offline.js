// Answers requests from the frames that app/export/offline.py computed. This only looks them up.

import { all } from "../dom.js";
import { bytesOf, decodeColumn } from "../plot/columns.js";
import { OfflineSettings } from "./offline-settings.js";

/** @import { Action, AheadRequest, Boot, Column, Frame, Reply, Request, Transport, Values } from "../protocol.js" */
/** @import { Alone } from "./offline-embed.js" */
/** @import { OfflineRules, Settings } from "./offline-settings.js" */
/**
 * @typedef {object} PartTable One part of a figure, at every combination of the values of some keys.
 * @property {string[]} axes Those keys. The last changes fastest from row to row.
 * @property {[name: string, column: string][]} cells What each cell of a row is. A sentence has no column.
 * @property {number[][]} rows Indices into the pool.
 *
 * @typedef {{ drawing: string, parts: PartTable[], ghosts: string[], pinned: Frame | null }} FigureTables
 *
 * @typedef {object} Tables
 * @property {Record<string, FigureTables>} figures
 * @property {(PartTable & { guesses: Values })[]} exercises
 * @property {Record<string, PartTable>} symbols The present value of each symbol in the formulas.
 * @property {Column[]} pool
 *
 * @typedef {object} OfflineParts
 * @property {string} packed The `Tables` as JSON, compressed with gzip, in base64.
 * @property {Record<string, Values>} scales For each ρ, the time of each scale.
 * @property {string} pinned The sentence that describes a pin, with "{settings}" in it.
 * @property {Alone} [alone]
 *
 * @typedef {Boot & OfflineRules & OfflineParts} OfflineBoot
 */

/**
 * @param {string} packed
 * @returns {Promise<Tables>}
 */
async function unpack(packed) {
  return new Response(new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * @param {OfflineBoot} boot
 * @returns {Transport}
 */
export function connectToTables(boot) {
  const settings = new OfflineSettings(boot);
  const answerer = unpack(boot.packed).then((tables) => new Answerer(boot, tables, settings));
  return { send: async (request) => (await answerer).answer(request) };
}

class Answerer {
  /** Once there has been a pin, every reply must say whether its ghosts are still there. */
  #hasHadPin = false;

  /**
   * @param {OfflineBoot} boot
   * @param {Tables} tables
   * @param {OfflineSettings} settings
   */
  constructor(boot, tables, settings) {
    this.boot = boot;
    this.tables = tables;
    this.settings = settings;
  }

  /**
   * @param {Request} request
   * @returns {Reply}
   */
  answer({ set = [], action, mount = [], want = [], playing = {}, ahead }) {
    const { settings } = this;
    const { figures } = this.tables;
    for (const setting of set) settings.change(...setting);
    this.#hasHadPin ||= settings.pin !== null;
    const shown = { ...settings.current, values: { ...settings.current.values, ...playing } };
    /** @param {FigureTables} figure */
    const framesOf = (figure) => [...figure.parts.map((part) => this.#lookUp(part, shown)), ...this.#ghosts(figure)];
    return {
      values: settings.values(),
      shown: { tau: this.#timeText(shown), pin: this.#pinText() },
      query: settings.query(location.search),
      drawings: Object.fromEntries(mount.map((number) => [number, figures[number].drawing])),
      frames: Object.fromEntries(want.map((number) => [number, framesOf(figures[number])])),
      ahead: ahead && this.#framesAhead(ahead, shown),
      ...(action && this.#act(action)),
    };
  }

  /**
   * @param {PartTable} part
   * @param {Settings} settings
   * @returns {Frame}
   */
  #lookUp(part, settings) {
    const { grid } = this.boot;
    /** @param {string} pause The value of the axis "latency" or "pauses". */
    const rowAt = (pause) => {
      let index = 0;
      for (const key of part.axes) {
        const isPause = key === "latency" || key === "pauses";
        const axis = grid[isPause ? "latency" : key];
        index = index * axis.length + axis.indexOf(isPause ? pause : settings.values[key]);
      }
      return part.rows[index];
    };
    const row = rowAt(settings.pauses[this.settings.positionIndex(settings)]);

    /** @type {Record<string, any>} */
    const frame = {};
    for (const [cell, [name, column]] of part.cells.entries()) {
      let content = this.tables.pool[row[cell]];
      if (part.axes.includes("pauses")) {
        content = mixPositions(settings.pauses.map((pause) => this.tables.pool[rowAt(pause)[cell]]));
      }
      frame[name] = column ? { ...frame[name], [column]: content } : content;
    }
    return frame;
  }

  /**
   * @param {AheadRequest} ahead
   * @param {Settings} shown
   */
  #framesAhead({ key, values, figures }, shown) {
    const axes = key === "latency" ? [key, "pauses"] : [key];
    return values.map((value) => {
      const settings = this.settings.withValue(shown, key, value);
      const updates = figures.map((number) => {
        const moving = this.tables.figures[number].parts.filter((part) =>
          part.axes.some((axis) => axes.includes(axis)),
        );
        return [number, { frames: moving.map((part) => this.#lookUp(part, settings)), versions: {} }];
      });
      return Object.fromEntries(updates);
    });
  }

  /**
   * @param {FigureTables} figure
   * @returns {Frame[]}
   */
  #ghosts(figure) {
    const { pin, current } = this.settings;
    if (!this.#hasHadPin) return [];
    if (pin === "saved") return figure.pinned ? [figure.pinned] : [];
    const sources = figure.parts.flatMap((part) => Object.entries(this.#lookUp(part, pin ?? current)));
    return sources
      .filter(([name]) => figure.ghosts.includes(name.split(/[:|]/)[0]))
      .map(([name, columns]) => {
        const empty = Object.fromEntries(Object.keys(columns).map((column) => [column, ""]));
        return { [`ghost ${name}`]: pin ? columns : empty };
      });
  }

  /** @param {Settings} settings */
  #timeText({ values }) {
    return this.boot.scales[values.rho][values.tau] ?? values.tau;
  }

  #pinText() {
    const { pin } = this.settings;
    if (!pin) return "";
    if (pin === "saved") return this.boot.shown?.pin ?? "";
    const { rho, word, r } = pin.values;
    const words = /** @type {HTMLOptionElement[]} */ (all("select[data-key=word] option"));
    const wordLabel = words.find((option) => option.value === word)?.text;
    const pause = pin.pauses[this.settings.positionIndex(pin)];
    const parts = [`ρ = ${rho}`, `τ = ${this.#timeText(pin)}`];
    if (wordLabel) parts.push(`“${wordLabel}”`);
    if (r !== this.boot.values.r) parts.push(`r = ${r}`);
    if (pause) parts.push(`δ = ${pause} s`);
    return this.boot.pinned.replace("{settings}", () => parts.join(", "));
  }

  /**
   * An offline file has two actions: it gives a symbol's value, and it checks an exercise.
   * @param {Action} action
   * @returns {Reply}
   */
  #act({ name, guess = "" }) {
    const [owner, item] = name.split(".");
    if (owner === "lesson") return this.#checkExercise(Number(item), guess);
    return { text: /** @type {Values} */ (this.#lookUp(this.tables.symbols[item], this.settings.current)) };
  }

  /**
   * @param {number} number
   * @param {string} guess
   * @returns {Reply}
   */
  #checkExercise(number, guess) {
    const exercise = this.tables.exercises[number - 1];
    const { goal, solved } = this.#lookUp(exercise, this.settings.current);
    const text = { [`exercise-${number}-guess`]: exercise.guesses[guess], [`exercise-${number}-goal`]: String(goal) };
    return { text, solved: Boolean(solved) };
  }
}

/**
 * The column for a mix of pauses. The file has a column for each pause, made with that pause at every position.
 * Each position takes its own rows from the column of its own pause.
 * @param {Column[]} columns One for each position.
 * @returns {Column}
 */
function mixPositions(columns) {
  /** @type {any[]} */
  const rows = columns.flatMap((column, position) => {
    const whole = decodeColumn(column);
    const size = whole.length / columns.length;
    return [...whole.slice(position * size, (position + 1) * size)];
  });
  return typeof columns[0] === "string" ? Float64Array.from(rows) : rows;
}
