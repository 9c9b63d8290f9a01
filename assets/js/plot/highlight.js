// Fades the marks that a highlight leaves out, and finds the subject under the pointer. It changes no data.
//
// A mark's subjects are in its source's columns "subject" and "partner". A plot's tags of these kinds give the rest:
//
//   subject         All of `marks` stand for one `subject`.
//   subject ticks   The labels of `axis`, which is at `side`, stand for `subjects`. They are at the places `at`.
//   word matrix     `marks` is an image with a row and a column for each word.

import { nearestIndex } from "../numbers.js";
import { tagsOf, tryInternals, wrapPainting } from "./internals.js";

/** @import { Highlight } from "./subjects.js" */
/** @typedef {{ subject: number, isClickable: boolean }} Pointed `isClickable` if a click on it sets some other key. */

const FADED = 0.18;
// The pointer may miss a thin line by this many pixels.
const NEAR = [0, -3, 3].flatMap((across) => [0, -3, 3].map((down) => [across, down]));
const FARTHEST_FROM_A_TICK = 28; // pixels

/** @type {WeakMap<BokehView, Highlight | null>} */
const shown = new WeakMap();

/**
 * @param {BokehView} view A plot.
 * @param {Highlight | null} highlight
 */
export function showHighlight(view, highlight) {
  if (shown.get(view)?.subject === highlight?.subject) return;
  if (!shown.has(view)) tryInternals("highlights", () => letMarksFade(view));
  shown.set(view, highlight);
  view.request_repaint();
}

/**
 * A function that gives the subject and the partner of a row, if the marks have subjects.
 * @param {BokehView} view
 * @param {BokehModel} marks
 * @returns {((row: number) => [number, number]) | undefined}
 */
function subjectsOf(view, marks) {
  const whole = tagsOf(view, "subject").find((tag) => tag.marks.includes(marks));
  if (whole) return () => [whole.subject, Number.NaN];
  const [subjects, partners] = ["subject", "partner"].map((name) => marks.data_source.get_column(name));
  return subjects ? (row) => [subjects[row] ?? Number.NaN, partners?.[row] ?? Number.NaN] : undefined;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {() => void} paint
 */
function paintFaded(context, paint) {
  context.save();
  context.globalAlpha = FADED;
  paint();
  context.globalAlpha = 1; // Bokeh's context for SVG does not restore it
  context.restore();
}

/** @param {BokehView} view */
function letMarksFade(view) {
  for (const marks of view.model.renderers) {
    const isMatrix = tagsOf(view, "word matrix").some((tag) => tag.marks === marks);
    wrapPainting(view, marks, (context, rows, paint) => {
      const highlight = shown.get(view);
      const subjectsAt = highlight && subjectsOf(view, marks);
      if (!highlight || !subjectsAt) paint(rows);
      if (highlight && isMatrix) veilMatrix(view, context, highlight);
      if (!highlight || !subjectsAt) return;
      const isKept = (/** @type {number} */ row) => highlight.keeps(...subjectsAt(row));
      const [kept, faded] = [rows.filter(isKept), rows.filter((row) => !isKept(row))];
      if (faded.length) paintFaded(context, () => paint(faded));
      if (kept.length) paint(kept);
    });
  }
}

/**
 * An image has no marks to fade one by one. So a veil covers all but a word's row and column, or a group's block.
 * @param {BokehView} view
 * @param {CanvasRenderingContext2D} context
 * @param {Highlight} highlight
 */
function veilMatrix(view, context, { span: [first, after], table }) {
  if (first >= table.words) return;
  const edges = [0, first, after, table.words];
  const [xs, ys] = [view.frame.x_scale, view.frame.y_scale].map((scale) => edges.map((at) => scale.compute(at - 0.5)));
  context.save();
  context.globalAlpha = 1 - FADED;
  context.fillStyle = view.model.background_fill_color;
  for (const row of [0, 1, 2]) {
    for (const column of [0, 1, 2]) {
      const isKept = after - first > 1 ? row === 1 && column === 1 : row === 1 || column === 1;
      if (!isKept) context.fillRect(xs[column], ys[row], xs[column + 1] - xs[column], ys[row + 1] - ys[row]);
    }
  }
  context.restore();
}

/**
 * @param {BokehView} view A plot.
 * @param {{ clientX: number, clientY: number }} pointer
 * @returns {Pointed | undefined}
 */
export function subjectAt(view, { clientX, clientY }) {
  const { left, top } = view.el.getBoundingClientRect();
  /** @type {Pointed | undefined} */
  let found;
  tryInternals("pointing", () => {
    const [x, y] = [clientX - left, clientY - top];
    found = tickAt(view, x, y);
    for (const [across, down] of NEAR) found ??= markAt(view, x + across, y + down);
  });
  return found;
}

/**
 * @param {BokehView} view
 * @param {number} x
 * @param {number} y
 * @returns {Pointed | undefined}
 */
function tickAt(view, x, y) {
  const { bbox, x_scale: across, y_scale: down } = view.frame;
  for (const { axis, side, at, subjects } of tagsOf(view, "subject ticks")) {
    const isLeft = side === "left";
    if (!axis.visible || (isLeft ? x > bbox.left : y < bbox.bottom)) continue;
    const pixels = at.map((/** @type {number} */ place) => (isLeft ? down : across).compute(place));
    const index = nearestIndex(pixels, isLeft ? y : x);
    if (Math.abs(pixels[index] - (isLeft ? y : x)) > FARTHEST_FROM_A_TICK || Number.isNaN(subjects[index])) continue;
    return { subject: subjects[index], isClickable: tagsOf(view, "names").some((tag) => tag.axis === axis) };
  }
  return undefined;
}

/**
 * The topmost mark that has a subject. A pair of words, such as a cell or an edge, is no one subject.
 * @param {BokehView} view
 * @param {number} sx
 * @param {number} sy
 * @returns {Pointed | undefined}
 */
function markAt(view, sx, sy) {
  for (const marks of view.model.renderers.toReversed()) {
    const subjectsAt = subjectsOf(view, marks);
    const isPair = marks.data_source.get_column("partner") && /Rect|Segment|Quadratic/.test(marks.glyph.type);
    if (!subjectsAt || isPair || !marks.visible || marks.tags.includes("backdrop")) continue;
    // A band may be a rectangle of no width, which no point is in.
    const around = { type: "rect", sx0: sx - 2, sx1: sx + 2, sy0: sy, sy1: sy, greedy: true };
    const hit = view.renderer_views
      .get(marks)
      .hit_test(marks.glyph.type === "Quad" ? around : { type: "point", sx, sy });
    if (!hit || hit.is_empty()) continue;
    const row = hit.indices.at(-1) ?? 0;
    const [subject] = subjectsAt(row);
    if (!Number.isNaN(subject)) return { subject, isClickable: Boolean(marks.data_source.get_column("pick")?.[row]) };
  }
  return undefined;
}
