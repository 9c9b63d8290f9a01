// Between two steps of a talk that have the same figures, the figures glide through frames that numpy has computed.
// The frames to both neighbours are fetched as soon as a step is on show, so that a glide starts with no request.

import { prefersReducedMotion } from "../dom.js";
import { showValues } from "./controls.js";
import { sendAction, sendNextRequest } from "./requests.js";
import { page } from "./state.js";

/** @import { Moment } from "../protocol.js" */

const MILLISECONDS = 1000;

/** @type {{ context: string, glides: Record<string, Moment[]> }} They hold for as long as the `context` does. */
let ready = { context: "", glides: {} };
let animation = 0;

/** The step, and all that its figures follow. */
function context() {
  const keys = ["step", ...[...page.figures.values()].flatMap((figure) => figure.follows)];
  return JSON.stringify(keys.map((key) => page.values[key]));
}

/** Call this when a step has just been reached. */
export function expectGlides() {
  ready = { context: context(), glides: {} };
  if (!page.figures.size || prefersReducedMotion()) return;
  const expected = ready;
  // Large frames that arrived during a glide would make it stutter.
  const ask = () => ready === expected && sendAction({ name: "glides", automatic: true });
  setTimeout(ask, Math.max(0, page.glidesUntil - performance.now()));
}

/** @param {Record<string, Moment[]>} glides */
export function keepGlides(glides) {
  ready.glides = glides;
  document.body.dataset.glides = page.values.step; // tests wait on this
}

/**
 * Start to glide, unless the frames have yet to come or something has been changed by hand.
 * @param {string} step
 */
export function glideTo(step) {
  stopGliding();
  const figures = [...page.figures.values()];
  const isAsPlanned = ready.context === context() && !page.changes.length && figures.every(({ mounted }) => mounted);
  const moments = isAsPlanned ? (ready.glides[step] ?? []) : [];
  ready = { context: "", glides: {} };
  delete document.body.dataset.glides;
  if (!moments.length) return;

  const start = performance.now();
  page.glidesUntil = start + MILLISECONDS;
  const paint = () => {
    const moment = moments[Math.floor((moments.length * (performance.now() - start)) / MILLISECONDS)];
    if (!moment) return stopGliding();
    for (const figure of figures) {
      figure.versions = {}; // so that the reply at the end brings every part
      figure.apply(moment.frames[figure.number] ?? []);
    }
    Object.assign(page.shown, moment.shown);
    showValues({ keys: Object.keys(moment.shown) });
    animation = requestAnimationFrame(paint);
  };
  paint();
}

/** The figures then catch up with the step itself. */
export function stopGliding() {
  cancelAnimationFrame(animation);
  if (!page.glidesUntil) return;
  page.glidesUntil = 0;
  for (const figure of page.figures.values()) Object.assign(figure, { changeCount: -1, askAgainAt: 0 });
  sendNextRequest();
}
