// Tidies the labels in a plot's SVG, so that none is cut off and none overlaps another.

import { all } from "../dom.js";
import { spread } from "./spread.js";
import { widthOf } from "./text.js";

/** @import { Box } from "./spread.js" */

// How far letters reach above and below their baseline, as shares of the type size.
const ASCENT = 0.8;
const DESCENT = 0.22;
const MOBILITY_OF_TICKS = 0.05; // against 1 for a label among the data
const WIDEST_PADDING = 12; // between a label and the edge of its background

/**
 * @param {SVGSVGElement} svg As Bokeh exports a plot. It must be in the document, so that it can be measured.
 * @param {Box} bounds The edges of the plot.
 * @param {Box} frame The part of the plot that is inside its axes.
 * @returns {number} How far the most displaced label has moved, in lines of text. Infinity if some still collide.
 */
export function tidyLabels(svg, bounds, frame) {
  for (const outline of all("text[fill=none]", svg)) outline.remove(); // Bokeh gives each label an invisible copy
  const labels = [];
  for (const text of /** @type {SVGTextElement[]} */ (all("text", svg))) {
    const box = boxOf(text);
    const clipper = text.parentElement?.hasAttribute("clip-path") ? text.parentElement : null;
    const isVisible = text.textContent?.trim() && text.getAttribute("fill-opacity") !== "0";
    if (!isVisible || !meet(box, clipper ? frame : bounds)) {
      (clipper ?? text).remove();
      continue;
    }
    clipper?.replaceWith(text);
    text.removeAttribute("font-family"); // The picture names its font once.
    labels.push({ text, box, background: backgroundOf(text, box), mobility: meet(box, frame) ? 1 : MOBILITY_OF_TICKS });
  }

  const { moves, isClear } = spread(labels, bounds);
  let farthest = 0;
  labels.forEach(({ text, box, background }, index) => {
    const { x, y } = moves[index];
    for (const element of [...background, text]) {
      element.removeAttribute("clip-path");
      if (!x && !y) continue;
      const transform = element.getAttribute("transform") ?? "";
      element.setAttribute("transform", `translate(${x.toFixed(2)} ${y.toFixed(2)}) ${transform}`);
    }
    // A long label can slide further along its own line than across it, and still be seen to name the same thing.
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    farthest = Math.max(farthest, Math.abs(x) / Math.max(height, width / 3), Math.abs(y) / height);
  });
  return isClear ? farthest : Number.POSITIVE_INFINITY;
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function meet(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/**
 * Bokeh always places text by the left end of its baseline.
 * @param {SVGTextElement} text
 */
function boxOf(text) {
  const [x, y, size] = ["x", "y", "font-size"].map((name) => Number.parseFloat(text.getAttribute(name) ?? "0"));
  const width = widthOf(text.textContent ?? "", { size, bold: text.getAttribute("font-weight") === "bold" });
  return transformed(text, { x, y: y - ASCENT * size, width, height: (ASCENT + DESCENT) * size });
}

/**
 * The upright box around a rectangle, after an element's own transform.
 * @param {SVGGraphicsElement} element
 * @param {{ x: number, y: number, width: number, height: number }} rectangle
 * @returns {Box}
 */
function transformed(element, { x, y, width, height }) {
  const { a = 1, b = 0, c = 0, d = 1, e = 0, f = 0 } = element.transform.baseVal.consolidate()?.matrix ?? {};
  const corners = [x, x + width].flatMap((across) => [y, y + height].map((down) => [across, down]));
  const xs = corners.map(([across, down]) => a * across + c * down + e);
  const ys = corners.map(([across, down]) => b * across + d * down + f);
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/**
 * The patch and the border behind a label, which must move with it. Bokeh draws them just before the label.
 * @param {SVGTextElement} text
 * @param {Box} box
 */
function backgroundOf(text, box) {
  const shapes = [];
  for (let shape = text.previousElementSibling; shape instanceof SVGPathElement; shape = shape.previousElementSibling) {
    const own = transformed(shape, shape.getBBox());
    const margins = [box.left - own.left, own.right - box.right, box.top - own.top, own.bottom - box.bottom];
    if (!margins.every((margin) => margin > -3 && margin < WIDEST_PADDING)) break;
    shapes.push(shape);
  }
  return shapes;
}
