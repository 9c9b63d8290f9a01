// The size of a figure's type: as large as is wanted, but no larger than its plots have room for.

import { all } from "../dom.js";
import { enlargeMarks } from "./enlarge.js";

/** @import { FigureView } from "./figure.js" */

const SMALLEST = 0.75; // times the usual size
const STEP = 0.05; // Sizes are rounded down to this, so that a small change of the window repaints nothing

/**
 * The largest type for which all the plots in an element have room in one direction, as a multiple of the usual size.
 * `PlotBox` in app/drawing/spec.py says what each plot needs.
 * @param {HTMLElement} element
 * @param {"Width" | "Height"} length
 */
export function roomForType(element, length) {
  const plots = all(".plot:not(.compact [data-compact=adapts])", element);
  const needs = plots.map((plot) => [plot[`offset${length}`], Number(plot.dataset[`least${length}`])]);
  return Math.min(...needs.filter(([has, least]) => has && least).map(([has, least]) => has / least));
}

/**
 * @param {FigureView} figure
 * @param {{ drawn: number, wanted: number }} sizes That at which Python drew it, and that which it should have.
 */
export function fitType(figure, { drawn, wanted }) {
  const room = Math.min(roomForType(figure.element, "Width"), roomForType(figure.element, "Height"));
  const size = Math.min(wanted, Math.max(STEP * Math.floor(room / STEP + 1e-9), SMALLEST));
  enlargeMarks(figure, size / drawn);
}
