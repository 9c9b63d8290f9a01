// Answers requests from the frames that app/export/offline.py computed. This only looks them up.

import { all } from "../dom.js";
import { bytesOf, decodeColumn } from "../plot/columns.js";
import { OfflineSettings } from "./offline-settings.js";

/** @import { Action, AheadRequest, Boot, Column, Frame, Reply, Request, Transport, Values } from "../protocol.js" */
/** @import { Moment, RootAttributes } from "../protocol.js" */
/** @import { Alone } from "./offline-embed.js" */
/** @import { OfflineRules, Settings } from "./offline-settings.js" */
/**
 * @typedef {object} PartTable One part of a figure, at every combination of the values of some keys.
 * @property {string[]} axes Those keys. The last changes fastest from row to row.
 * @property {[name: string, column: string][]} cells What each cell of a row is. A sentence has no column.
 * @property {number[][]} rows Indices into the pool.
 *
 * @typedef {{ drawing: number, parts: number[], ghosts: string[], pinned: Frame | null }} FigureTables
 * @typedef {{ shown: Values, cells: Record<string, [name: string, column: string, index: number][]> }} PooledMoment
 *
 * @typedef {object} ViewParts A view is the file's own page, or one step of its talk.
 * @property {number} page The index of its body in the pool.
 * @property {RootAttributes} root
 * @property {Record<string, FigureTables>} figures
 * @property {Record<string, number>} glides By the step that each leads to.
 * @property {Values} shown
 * @property {Record<string, Values>} scales For each ρ, the time of each scale.
 * @typedef {Omit<OfflineRules, "keys"> & ViewParts} View
 *
 * @typedef {object} Tables
 * @property {Record<string, View>} views By their values of the key "step".
 * @property {PartTable[]} parts
 * @property {PooledMoment[][]} glides
 * @property {{ part: number, guesses: Values }[]} exercises
 * @property {Record<string, number>} symbols The part with the present value of each symbol in the formulas.
 * @property {Column[]} pool
 *
 * @typedef {object} OfflineParts
 * @property {Values} values Those of the first view.
 * @property {string} packed The `Tables` as JSON, compressed with gzip, in base64.
 * @property {string} pinned The sentence that describes a pin, with "{settings}" in it.
 * @property {Alone} [alone]
 *
 * @typedef {Boot & OfflineParts} OfflineBoot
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
  const answerer = unpack(boot.packed).then((tables) => new Answerer(boot, tables));
  return { send: async (request) => (await answerer).answer(request) };
}

class Answerer {
  /** Once there has been a pin, every reply must say whether its ghosts are still there. */
  #hasHadPin = false;

  /**
   * @param {OfflineBoot} boot
   * @param {Tables} tables
   */
  constructor(boot, tables) {
    this.boot = boot;
    this.tables = tables;
    this.view = tables.views[boot.values.step];
    this.settings = new OfflineSettings({ ...this.view, keys: boot.keys });
    /** The page keeps its settings while its tour is on show. */
    this.settingsOfPage = this.settings;
  }

  /**
   * @param {Request} request
   * @returns {Reply}
   */
  answer({ set = [], action, mount = [], want = [], playing = {}, ahead }) {
    const pageBefore = this.view.page;
    for (const [key, text] of set) {
      if (key === "step" || key === "reopen")
        this.#turnTo(key === "step" ? text : new URLSearchParams(text).get("step"));
      this.settings.change(key, text);
    }
    const { settings, view } = this;
    const { pool } = this.tables;
    this.#hasHadPin ||= settings.pin !== null;
    const shown = { ...settings.current, values: { ...settings.current.values, ...playing } };
    const status = {
      values: settings.values(),
      shown: { tau: this.#timeText(shown), pin: this.#pinText() },
      query: settings.query(location.search),
    };
    if (view.page !== pageBefore) return { ...status, page: String(pool[view.page]), root: view.root };

    /** @param {FigureTables} figure */
    const framesOf = (figure) => [...figure.parts.map((part) => this.#lookUp(part, shown)), ...this.#ghosts(figure)];
    return {
      ...status,
      drawings: Object.fromEntries(mount.map((number) => [number, String(pool[view.figures[number].drawing])])),
      frames: Object.fromEntries(want.map((number) => [number, framesOf(view.figures[number])])),
      ahead: ahead && this.#framesAhead(ahead, shown),
      ...(action && this.#act(action)),
    };
  }

  /** @param {string | null} step One that the file lacks changes nothing. */
  #turnTo(step) {
    const number = String(Number(step ?? Number.NaN));
    if (!Object.hasOwn(this.tables.views, number)) return;
    this.view = this.tables.views[number];
    this.settings = number === "0" ? this.settingsOfPage : new OfflineSettings({ ...this.view, keys: this.boot.keys });
  }

  /**
   * @param {number} partIndex
   * @param {Settings} settings
   * @returns {Frame}
   */
  #lookUp(partIndex, settings) {
    const part = this.tables.parts[partIndex];
    const { grid } = this.view;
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
        const moving = this.view.figures[number].parts.filter((part) =>
          this.tables.parts[part].axes.some((axis) => axes.includes(axis)),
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
    return this.view.scales[values.rho][values.tau] ?? values.tau;
  }

  #pinText() {
    const { pin } = this.settings;
    if (!pin) return "";
    if (pin === "saved") return this.view.shown.pin;
    const { rho, word, r } = pin.values;
    const words = /** @type {HTMLOptionElement[]} */ (all("select[data-key=word] option"));
    const wordLabel = words.find((option) => option.value === word)?.text;
    const pause = pin.pauses[this.settings.positionIndex(pin)];
    const parts = [`ρ = ${rho}`, `τ = ${this.#timeText(pin)}`];
    if (wordLabel) parts.push(`“${wordLabel}”`);
    if (r !== this.view.values.r) parts.push(`r = ${r}`);
    if (pause) parts.push(`δ = ${pause} s`);
    return this.boot.pinned.replace("{settings}", () => parts.join(", "));
  }

  /**
   * An offline file has three actions: it gives a symbol's value or a step's glides, and it checks an exercise.
   * @param {Action} action
   * @returns {Reply}
   */
  #act({ name, guess = "" }) {
    const [owner, item] = name.split(".");
    if (owner === "glides") return { glides: this.#glides() };
    if (owner === "lesson") return this.#checkExercise(Number(item), guess);
    return { text: /** @type {Values} */ (this.#lookUp(this.tables.symbols[item], this.settings.current)) };
  }

  #glides() {
    const { glides, pool } = this.tables;
    /** @type {(moment: PooledMoment) => Moment} */
    const unpooled = ({ shown, cells }) => {
      const frames = Object.entries(cells).map(([number, own]) => [
        number,
        own.map(([name, column, index]) => ({ [name]: column ? { [column]: pool[index] } : pool[index] })),
      ]);
      return { shown, frames: Object.fromEntries(frames) };
    };
    return Object.fromEntries(
      Object.entries(this.view.glides).map(([step, index]) => [step, glides[index].map(unpooled)]),
    );
  }

  /**
   * @param {number} number
   * @param {string} guess
   * @returns {Reply}
   */
  #checkExercise(number, guess) {
    const exercise = this.tables.exercises[number - 1];
    const { goal } = this.#lookUp(exercise.part, this.settings.current);
    const text = { [`exercise-${number}-guess`]: exercise.guesses[guess], [`exercise-${number}-goal`]: String(goal) };
    return { text };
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
