// A slider's stops, and what happens when a key moves to one of them. Python lists the stops in `data-stops`, so
// a slider's own value is an index, and the browser needs no formula for a log scale.

import { all, find } from "../dom.js";
import { nearestIndex } from "../numbers.js";
import { paintFromCache } from "./frame-cache.js";
import { setKeys } from "./requests.js";

/** @import { Setting, Values } from "../protocol.js" */

const LET_GO_AFTER = 2000; // milliseconds
const SNAP_WITHIN = 0.03; // as a share of the value

/** @type {WeakMap<HTMLElement, string[]>} */
const stopsBySlider = new WeakMap();
let letGoTimer = 0;

/**
 * @param {string} key
 * @returns {HTMLInputElement | null}
 */
export function sliderFor(key) {
  return find(`input[type=range][data-key="${key}"]`);
}

/** @param {HTMLElement | null} slider */
export function stopsOf(slider) {
  if (!slider) return [];
  const stops = stopsBySlider.get(slider) ?? (slider.dataset.stops ?? "").split(" ");
  stopsBySlider.set(slider, stops);
  return stops;
}

/** @param {Values} stopsByKey For sliders whose stops follow another key. */
export function replaceStops(stopsByKey) {
  for (const [key, stops] of Object.entries(stopsByKey)) {
    for (const slider of /** @type {HTMLInputElement[]} */ (all(`input[type=range][data-key="${key}"]`))) {
      slider.dataset.stops = stops;
      stopsBySlider.delete(slider);
      slider.max = String(stopsOf(slider).length - 1);
      slider.removeAttribute("aria-valuetext");
    }
  }
}

/**
 * Move a key to one of its slider's stops.
 * @param {string} key
 * @param {string[]} stops
 * @param {number} index
 */
export function slideToStop(key, stops, index) {
  markSliding();
  const isPainted = paintFromCache(key, stops, index);
  setKeys([[key, stops[index]]], { afterPaint: isPainted });
}

/**
 * Move keys to the values of a dragged mark. A single key goes to its slider's nearest stop if that is close,
 * because frames are fetched ahead only for stops.
 * @param {Setting[]} settings
 */
export function slideToValues(settings) {
  const [key, text] = settings[0];
  const stops = settings.length === 1 ? stopsOf(sliderFor(key)) : [];
  const index = nearestIndex(stops, Number(text));
  if (Math.abs(Number(stops[index]) - Number(text)) <= SNAP_WITHIN * Number(text)) {
    slideToStop(key, stops, index);
  } else {
    markSliding();
    setKeys(settings);
  }
}

/** While the body has this class, the style sheet keeps canvases that are off screen out of each frame's work. */
function markSliding() {
  document.body.classList.toggle("sliding", true);
  clearTimeout(letGoTimer);
  letGoTimer = setTimeout(() => document.body.classList.remove("sliding"), LET_GO_AFTER);
}
