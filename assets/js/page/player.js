// The one player. It moves through a slider's stops by the clock, in the article and in Panel's `Controls`.

import { prefersReducedMotion } from "../dom.js";
import { clamp } from "../numbers.js";

/** @import { PlayRule } from "../protocol.js" */
/**
 * @typedef {object} PlayerOptions
 * @property {() => string[]} stops The slider's values, which may change during play.
 * @property {(stop: string, index: number) => boolean} show Gives false if it cannot yet. The clock then waits.
 * @property {() => void} [onEnd]
 * @property {number} [millisecondsPerStep] The least time between two calls of `show`.
 */

const MILLISECONDS_PER_STILL_STEP = 1500; // with reduced motion
const LONGEST_TICK = 250; // milliseconds. After a longer stall it goes on from where it was.
const SECONDS_BEFORE_LOOPING = 0.1;

export class Player {
  #animation = 0;
  /** Seconds of play since the first stop. */
  #clock = 0;
  /** @type {string | null} */
  #shownStop = null;
  #shownAt = Number.NEGATIVE_INFINITY;

  /**
   * @param {PlayRule} rule
   * @param {PlayerOptions} options
   */
  constructor(rule, options) {
    this.rule = rule;
    this.options = options;
  }

  get isRunning() {
    return this.#animation !== 0;
  }

  /** @param {number} index */
  seek(index) {
    this.#clock = this.#timeOf(this.options.stops(), index);
    this.#shownStop = null;
  }

  start() {
    if (this.isRunning) return;
    let lastTime = performance.now();
    /** @param {number} now */
    const tick = (now) => {
      this.#animation = requestAnimationFrame(tick);
      this.advance(now, clamp(now - lastTime, 0, LONGEST_TICK) / 1000, prefersReducedMotion());
      lastTime = now;
    };
    this.#shownStop = null;
    this.#shownAt = Number.NEGATIVE_INFINITY;
    this.#animation = requestAnimationFrame(tick);
  }

  stop() {
    if (this.isRunning) cancelAnimationFrame(this.#animation);
    this.#animation = 0;
  }

  /**
   * Show the stop that the clock has reached, and move the clock on.
   * @param {number} now In milliseconds.
   * @param {number} seconds Since the last call.
   * @param {boolean} inStillSteps
   */
  advance(now, seconds, inStillSteps) {
    const stops = this.options.stops();
    const last = stops.length - 1;
    const reached = stops.findLastIndex((_, index) => this.#timeOf(stops, index) <= this.#clock);
    const index = Math.max(reached, 0);
    const rest = inStillSteps ? MILLISECONDS_PER_STILL_STEP : (this.options.millisecondsPerStep ?? 0);
    if (stops[index] !== this.#shownStop && now - this.#shownAt >= rest) {
      if (!this.options.show(stops[index], index)) return;
      this.#shownStop = stops[index];
      this.#shownAt = now;
    }
    this.#clock += seconds;
    if (this.rule.loops) {
      if (this.#clock > this.#timeOf(stops, last) + SECONDS_BEFORE_LOOPING) this.#clock = 0;
    } else if (this.#shownStop === stops[last]) {
      this.stop();
      this.options.onEnd?.();
    }
  }

  /**
   * With a `speed`, the stops are themselves seconds. Otherwise they are spread evenly over the rule's `seconds`.
   * @param {string[]} stops
   * @param {number} index
   */
  #timeOf(stops, index) {
    const { speed, seconds } = this.rule;
    return speed ? Number(stops[index]) / speed : (seconds * index) / (stops.length - 1);
  }
}
