// Hides the network's delay. While a key is being moved, by a hand or by a player, the page fetches the frames for
// the slider's next stops. When the key reaches one of those stops, the figures are painted with no request.

import { clamp } from "../numbers.js";
import { page, visibleFiguresFollowing } from "./state.js";

/** @import { FigureView } from "../plot/figure.js" */
/** @import { AheadRequest, Update, Values } from "../protocol.js" */
/**
 * @typedef {object} Motion How a key is moving along its slider.
 * @property {string[]} stops
 * @property {number} index The stop that it has reached.
 * @property {number} speed In stops per millisecond. It is negative towards the start.
 * @property {number} time When it last moved.
 * @property {boolean} missed Whether the cache lacked the stop that it reached.
 */

const STOPS_EACH_SIDE = 40; // that are fetched around a key at rest
const STOPS_IN_FRONT = 90; // that are fetched for a key in motion
const LEAST_READY_TO_PLAY = 24; // a looping player asks for more when fewer frames than this are ready
const MOST_PER_REQUEST = 60;
// All in milliseconds.
const AT_REST_AFTER = 300;
const FORGOTTEN_AFTER = 3000;
const WAIT_AFTER_A_REFUSAL = 2000;
const SLOW_ROUND_TRIP = 30;
const [LEAST_SERVER_TIME, MOST_SERVER_TIME] = [15, 100];

/** @type {Map<string, Motion>} */
const motions = new Map();
/**
 * A figure has frames for one key at a time. `context` holds the values of its other keys, for which they are valid.
 * @type {WeakMap<FigureView, { context: string, updates: Map<string, Update> }>}
 */
const caches = new WeakMap();
/** @type {WeakMap<FigureView, { key: string, time: number }>} */
const lastPaints = new WeakMap();
/** @type {number[]} The latest round trips, without the server's own time. */
const roundTrips = [];
let refusedAt = Number.NEGATIVE_INFINITY;

/** For a while, ask only for the frames that a looping player cannot do without. */
export function holdOffFetching() {
  refusedAt = performance.now();
}

/** @param {number} milliseconds */
export function recordRoundTrip(milliseconds) {
  roundTrips.push(milliseconds);
  if (roundTrips.length > 6) roundTrips.shift();
}

/**
 * @param {FigureView} figure
 * @param {string} key
 * @param {Values | null} values
 */
function contextOf(figure, key, values) {
  const others = figure.follows.filter((other) => other !== key);
  return JSON.stringify([key, ...others.map((other) => values?.[other])]);
}

/**
 * @param {FigureView} figure
 * @param {string} key
 * @param {string} stop
 */
function cachedUpdate(figure, key, stop) {
  const cache = caches.get(figure);
  return cache?.context === contextOf(figure, key, figure.values) ? cache.updates.get(stop) : undefined;
}

/**
 * The figures to keep frames for. A figure that a looping player drives keeps its cache for that player.
 * @param {string} key
 */
function figuresFor(key) {
  const otherPlayers = Object.keys(page.playing).filter((other) => other !== key);
  return visibleFiguresFollowing(key).filter(
    (figure) => figure.values && !figure.slow && !otherPlayers.some((other) => figure.follows.includes(other)),
  );
}

/**
 * Note that a key has reached a stop, or is about to move from it.
 * @param {string} key
 * @param {string[]} stops
 * @param {number} index
 */
export function trackMotion(key, stops, index) {
  const before = motions.get(key);
  const time = performance.now();
  let speed = before?.speed ?? 0;
  if (before && index !== before.index) speed = (index - before.index) / Math.max(time - before.time, 16);
  const motion = { stops, index, speed, time, missed: false };
  for (const other of motions.keys()) if (!(other in page.playing)) motions.delete(other);
  motions.set(key, motion);
  return motion;
}

/**
 * Paint the figures on screen at a stop of a key, as far as their frames have been fetched.
 * @param {string} key
 * @param {string[]} stops
 * @param {number} index
 * @returns {boolean} Whether there was something to paint, and nothing was lacking.
 */
export function paintFromCache(key, stops, index) {
  const motion = trackMotion(key, stops, index);
  const figures = figuresFor(key);
  for (const figure of figures) {
    const update = cachedUpdate(figure, key, stops[index]);
    if (update) {
      lastPaints.set(figure, { key, time: motion.time });
      figure.apply(update.frames, update.versions);
    } else {
      motion.missed = true;
    }
  }
  return figures.length > 0 && !motion.missed;
}

/**
 * Whether painting a reply would move a figure backwards. That is so if the cache has painted a newer stop since
 * the request was sent, and the reply changes none of the figure's other keys, nor its ghosts.
 * @param {FigureView} figure
 * @param {number} sentAt The time of the reply's request.
 */
export function isOvertaken(figure, sentAt) {
  const paint = lastPaints.get(figure);
  if (!paint || paint.time < sentAt || figure.values?.pin !== page.values.pin) return false;
  return contextOf(figure, paint.key, figure.values) === contextOf(figure, paint.key, page.values);
}

/**
 * The indices of the stops that a key is likely to reach, the likeliest first.
 * @param {Motion} motion
 * @param {{ loops: boolean, atRest: boolean, delay: number }} how `delay` is how long frames take to arrive.
 */
export function likelyStops({ stops, index, speed }, { loops, atRest, delay }) {
  /** @param {number} length */
  const steps = (length) => Array.from({ length }, (_, step) => step);
  if (loops) return steps(Math.min(MOST_PER_REQUEST, stops.length)).map((step) => (index + step) % stops.length);
  const direction = speed < 0 ? -1 : 1;
  const passedMeanwhile = Math.min(Math.round(Math.abs(speed) * delay), STOPS_EACH_SIDE);
  const offsets = atRest
    ? steps(STOPS_EACH_SIDE).flatMap((step) => [step + 1, -step])
    : steps(STOPS_IN_FRONT).map((step) => step + 1 + passedMeanwhile);
  return offsets.map((offset) => index + direction * offset).filter((at) => at >= 0 && at < stops.length);
}

/**
 * The frames to ask for with the next request, if any.
 * @param {string[]} changedKeys The keys that the same request changes.
 * @returns {AheadRequest | undefined}
 */
export function framesToFetch(changedKeys) {
  const now = performance.now();
  const delay = roundTrips.length ? Math.min(...roundTrips) : 0;
  for (const [key, motion] of motions) {
    const loops = key in page.playing;
    if (!loops) {
      if (now - motion.time > FORGOTTEN_AFTER || now - refusedAt < WAIT_AFTER_A_REFUSAL) continue;
      // On a fast connection, frames ahead would only hold up the frame that the reader is waiting for.
      const isWaitingForFrame = changedKeys.length > 0 && (motion.missed || !changedKeys.includes(key));
      if (isWaitingForFrame && delay < SLOW_ROUND_TRIP) continue;
    }
    const figures = figuresFor(key);
    if (!figures.length) continue;
    const isOutdated = changedKeys.some((other) => other !== key && figures.some((one) => one.follows.includes(other)));
    /** @param {string} stop */
    const isLacking = (stop) => isOutdated || figures.some((figure) => !cachedUpdate(figure, key, stop));
    const atRest = now - motion.time > AT_REST_AFTER || !changedKeys.includes(key);
    const likely = likelyStops(motion, { loops, atRest, delay }).map((index) => motion.stops[index]);
    if (!(loops ? likely.slice(0, LEAST_READY_TO_PLAY) : likely).some(isLacking)) continue;
    return {
      key,
      figures: figures.map((figure) => figure.number),
      values: likely.filter(isLacking).slice(0, MOST_PER_REQUEST),
      milliseconds: clamp(delay, LEAST_SERVER_TIME, MOST_SERVER_TIME),
      optional: !loops,
    };
  }
  return undefined;
}

/**
 * Keep the frames of a reply. They may cover only the first of the values that were asked for.
 * @param {AheadRequest} asked
 * @param {Record<string, Update>[]} answers For each value, the update of each figure.
 */
export function storeFrames({ key, values, figures }, answers) {
  if (!answers.length) holdOffFetching();
  for (const number of figures) {
    const figure = page.figures.get(number);
    if (!figure) continue;
    const context = contextOf(figure, key, page.values);
    const before = caches.get(figure);
    const cache = before?.context === context ? before : { context, updates: new Map() };
    for (const [index, answer] of answers.entries()) cache.updates.set(values[index], answer[number]);
    caches.set(figure, cache);
  }
}
