// A figure's compact form, for a small tile. It is the same drawing, changed as these kinds of tag on a plot say:
//
//   compact   `model` takes other `properties`.
//   thin      Of the labels `marks`, one that would cover an earlier one is left out.
//   square    The cells are square. This holds on any stage, compact or not.
//
// stage.css hides the plots that the compact form leaves out.

import { all } from "../dom.js";
import { labelBox, tagsOf, tryInternals, wrapPainting } from "./internals.js";

/** @import { FigureView } from "./figure.js" */

const LETTERS_SHARE = 0.8; // of the height of a label's box

/** @type {WeakMap<FigureView, boolean>} */
const isCompact = new WeakMap();

/**
 * @param {FigureView} figure
 * @param {boolean} compact
 */
export function setCompact(figure, compact) {
  if ((isCompact.get(figure) ?? false) === compact) return;
  if (!isCompact.has(figure)) tryInternals("thinning labels", () => letLabelsThin(figure));
  isCompact.set(figure, compact);
  for (const view of figure.views) {
    for (const tag of tagsOf(view, "compact")) {
      tag.usual ??= Object.fromEntries(Object.keys(tag.properties).map((name) => [name, tag.model[name]]));
      tag.model.setv(compact ? tag.properties : tag.usual);
    }
    view.invalidate_layout();
  }
}

/** @param {FigureView} figure */
function letLabelsThin(figure) {
  for (const view of figure.views) {
    for (const { marks } of tagsOf(view, "thin")) {
      const { glyph } = view.renderer_views.get(marks);
      wrapPainting(view, marks, (_, rows, paint) => paint(isCompact.get(figure) ? withRoom(glyph, rows) : rows));
    }
  }
}

/**
 * @param {BokehView} glyph
 * @param {number[]} rows
 */
function withRoom(glyph, rows) {
  /** @type {ReturnType<typeof labelBox>[]} */
  const taken = [];
  return rows.filter((row) => {
    const box = labelBox(glyph, row);
    const covers = taken.some(
      ({ left, top, width, height }) =>
        box.left < left + width && left < box.left + box.width && Math.abs(box.top - top) < LETTERS_SHARE * height,
    );
    if (!covers && box.width) taken.push(box);
    return !covers;
  });
}

/**
 * Let each matrix take the part of its place in which its cells are square.
 * @param {FigureView} figure
 */
export function squareCells(figure) {
  const holders = all(".plot", figure.element);
  const margins = figure.views.map((view) => {
    if (!tagsOf(view, "square").length || !view.el.offsetWidth) return "";
    view.invalidate_layout();
    const { width, height } = view.frame.bbox;
    const { x_range: across, y_range: down } = view.model;
    const aspect = Math.abs((down.end - down.start) / (across.end - across.start));
    return `0 ${Math.max(0, width - height / aspect) / 2}px ${Math.max(0, height - width * aspect)}px`;
  });
  for (const [index, margin] of margins.entries()) holders[index].style.margin = margin;
}
