// One Bokeh plot in a picture: the room that it needs, and how it is drawn into the room that it gets.

import { clamp } from "../numbers.js";
import { tagsOf } from "../plot/internals.js";
import { tidyLabels } from "./labels.js";
import { isStrip } from "./rows.js";
import { legend, moved, paragraph, SMALLEST_TYPE, stacked, widthOf, wrapLines } from "./text.js";

/** @import { Block } from "./text.js" */
/** @typedef {{ width: number, height: number, row: number }} PageBox A plot's size and row on the page. */
/** @typedef {{ x: number, y: number, width: number, height: number }} Place */

const HEADING_SIZE = 12;
const ROOM_FOR_A_NAME = 12.5; // along an axis of words
const LEAST_FRAME = { width: 70, height: 50 };
// A diagram has no axis to thin out, so it needs at least this share of its width on the page.
const LEAST_SHARE_OF_DIAGRAM = 0.52;

/** @param {string | { text: string }} text Bokeh takes either. */
function plainText(text) {
  return typeof text === "string" ? text : text.text;
}

export class PicturePlot {
  /**
   * @param {BokehView} view Drawn at its size on the page, from a document that restyle.js has changed.
   * @param {HTMLElement} holder The element that the view fills.
   * @param {PageBox} box
   */
  constructor(view, holder, { width, height, row }) {
    const { model } = view;
    this.view = view;
    this.holder = holder;
    this.width = width;
    this.height = height;
    this.row = row;
    /** @type {Place} */
    this.place = { x: 0, y: 0, width, height };
    /** @type {ChildNode[]} What `draw` last made. */
    this.nodes = [];

    const ofType = (/** @type {BokehModel[]} */ models, /** @type {RegExp} */ type) =>
      models.filter((one) => type.test(one.type));
    /** @param {BokehModel} label */
    const entryOf = (label) => ({
      text: plainText(label.text),
      colour: label.text_color,
      bold: label.text_font_style === "bold",
    });
    this.headings = ofType(model.above, /^Title$/)
      .map(entryOf)
      .reverse();
    this.legend = ofType(model.center, /^Label$/)
      .filter((label) => label.tags.includes("legend"))
      .map(entryOf);
    const [left, below] = [model.left, model.below].map((side) => ofType(side, /Axis$/).filter((axis) => axis.visible));
    this.hasAxis = { left: left.length > 0, bottom: below.length > 0 };
    /** A diagram is a drawing, where other plots have a scale along the bottom. */
    this.isDiagram = below.every((axis) => axis.tags.includes("names"));
    this.axisTitles = [...left, ...below]
      .filter((axis) => axis.axis_label)
      .map((axis) => ({ title: axis.axis_label, text: axis.axis_label.text, isUpright: left.includes(axis) }));
    /** How many words its left axis names. */
    this.nameCount = Math.max(
      0,
      ...left.map((axis) => (axis.tags.includes("names") ? (axis.ticker.ticks?.length ?? 0) : 0)),
    );
    /** @type {number | undefined} The height of its frame over the width, if its cells must be square. */
    this.aspect = tagsOf(view, "square").length
      ? Math.abs((model.y_range.end - model.y_range.start) / (model.x_range.end - model.x_range.start))
      : undefined;
    this.leastBorders = { min_border_left: model.min_border_left, min_border_bottom: model.min_border_bottom };
    this.pageBorders = this.borders;
  }

  /** The room between each edge of the plot and its frame, which the axes take. */
  get borders() {
    const { left, top, right, bottom } = this.view.frame.bbox;
    return { left, top, right: this.view.bbox.width - right, bottom: this.view.bbox.height - bottom };
  }

  /** The height at which every word of its left axis is named, unless the page leaves some out too. */
  get heightForNames() {
    const { top, bottom } = this.pageBorders;
    return Math.min(this.nameCount * ROOM_FOR_A_NAME + top + bottom, this.height);
  }

  /** The lines of a diagram with an axis of words are spaced for its type, so it needs most of its height. */
  get leastHeight() {
    const hasLines = this.isDiagram && (this.hasAxis.left || this.hasAxis.bottom);
    return Math.max(this.heightForNames, (hasLines ? 0.9 : 0.55) * this.height);
  }

  /**
   * The height that suits a width. A plot loses less height than width, because its type keeps its size.
   * @param {number} width
   */
  heightAt(width) {
    if (isStrip(this)) return this.height;
    const { left, top, right, bottom } = this.pageBorders;
    if (this.aspect) return Math.max(width - left - right, 1) * this.aspect + top + bottom;
    const share = width / this.width;
    const kept = this.isDiagram ? clamp(share ** 0.4, 0.8, 1.15) : clamp(share ** 0.75, 0.6, 1.15);
    return Math.max(kept * this.height, this.leastHeight);
  }

  /**
   * The heading and the legend, which stand above the plot. They start over its frame if that takes no more lines.
   * @param {number} width
   * @returns {Block}
   */
  header(width) {
    /** @param {number} room */
    const within = (room) => {
      const headings = this.headings.map(({ text, ...style }) =>
        paragraph(text, room, { size: HEADING_SIZE, ...style }),
      );
      return stacked([...headings, legend(this.legend, room)], 0);
    };
    const indent = Math.min(this.borders.left, width / 2);
    const [whole, indented] = [within(width), within(width - indent)];
    return indented.height > whole.height ? whole : { ...indented, lines: moved(indented.lines, indent, 0) };
  }

  /**
   * Lay the plot out in a place. A matrix takes the part of that place in which its cells are square.
   * @param {Place} place
   */
  fill(place) {
    const { left, top, right, bottom } = this.pageBorders;
    for (const { title, text, isUpright } of this.axisTitles) {
      const room = isUpright ? place.height - Math.abs(bottom - top) / 2 : place.width - Math.abs(left - right) / 2;
      const lines = wrapLines(
        text,
        (line) => widthOf(line, { size: HEADING_SIZE }) <= Math.max(room, 4 * SMALLEST_TYPE),
      );
      title.setv({ text: lines.join("\n") }, { silent: true });
    }
    this.view.model.setv(this.leastBorders, { silent: true });
    this.#resize(place);
    if (!this.aspect) return;
    const frame = this.view.frame.bbox;
    const spareWidth = Math.max(0, Math.round(frame.width - frame.height / this.aspect));
    const spareHeight = Math.max(0, Math.round(frame.height - frame.width * this.aspect));
    if (!spareWidth && !spareHeight) return;
    const x = place.x + Math.round(spareWidth / 2);
    this.#resize({ x, y: place.y, width: place.width - spareWidth, height: place.height - spareHeight });
  }

  /**
   * Move one edge of the frame inwards, so that it lines up with the frame of another plot.
   * @param {"left" | "bottom"} side
   * @param {number} border
   */
  widenBorder(side, border) {
    this.view.model.setv({ [`min_border_${side}`]: Math.round(border) }, { silent: true });
    this.#resize(this.place);
  }

  /** Whether its frame is large enough for the data to be read. */
  get isLegible() {
    const { width, height } = this.view.frame.bbox;
    if (isStrip(this)) return width >= LEAST_FRAME.width;
    if (!this.isDiagram || this.aspect) return width >= LEAST_FRAME.width && height >= LEAST_FRAME.height;
    return this.place.width >= LEAST_SHARE_OF_DIAGRAM * this.width && this.place.height >= 0.85 * this.leastHeight;
  }

  /**
   * Draw the plot as SVG, into `nodes`.
   * @returns {number} How far its labels had to move, as `tidyLabels` measures it.
   */
  draw() {
    /** @type {SVGSVGElement} */
    const svg = this.view.export("svg").canvas;
    this.holder.append(svg);
    const bounds = { left: 0, top: 0, right: this.place.width, bottom: this.place.height };
    const displacement = tidyLabels(svg, bounds, this.view.frame.bbox);
    svg.remove();
    this.nodes = [...svg.childNodes];
    return displacement;
  }

  /** @param {Place} place */
  #resize(place) {
    this.place = place;
    Object.assign(this.holder.style, { width: `${place.width}px`, height: `${place.height}px` });
    this.view.invalidate_layout();
  }
}
