// One figure in a picture: its title and finding, its plots, and its table and small print.

import { create } from "../dom.js";
import { sum } from "../numbers.js";
import { enlargeMarks } from "../plot/enlarge.js";
import { FigureView } from "../plot/figure.js";
import { showHighlight } from "../plot/highlight.js";
import { Highlight } from "../plot/subjects.js";
import { PicturePlot } from "./plot.js";
import { restyled } from "./restyle.js";
import { GAP, heightsOf, widthsIn } from "./rows.js";
import { moved, paragraph, SMALLEST_TYPE, stacked, table, widthOf } from "./text.js";

/** @import { KeptHighlight } from "../plot/subjects.js" */
/** @import { Frame } from "../protocol.js" */
/** @import { PageBox, Place } from "./plot.js" */
/** @import { Block, Line } from "./text.js" */
/**
 * @typedef {object} PanelContent What a figure shows. A text that is empty is left out.
 * @property {string} drawing Its Bokeh document as JSON.
 * @property {Frame[]} frames The data for that document.
 * @property {PageBox[]} boxes A box for each of its plots.
 * @property {KeptHighlight | null} [highlight]
 * @property {number | null} [plot] The index of the one plot to show, if not all.
 * @property {number} [zoom] The factor on all the sizes in the drawing.
 * @property {string} [letter] Its letter on a sheet.
 * @property {string} title
 * @property {string} finding The result that it shows, in a sentence.
 * @property {string[][]} table
 * @property {string} note Its small print.
 * @property {string} [movingValue] In a film, the setting that changes.
 */
/** @typedef {{ above: number[], heights: number[] }} RowSizes The room over each row, and the height of its plots. */
/** @typedef {{ paper: string, ink: string, muted: string }} Colours */

export const TITLE_SIZE = 13;
const LETTER_SIZE = 14;
const GAP_AFTER_TEXT = 3;

export class Panel {
  /**
   * Draw a copy of a figure, out of sight.
   * @param {PanelContent} content
   * @param {Colours} colours
   * @param {boolean} shortCut Whether to paint with repaint.js.
   */
  static async mount(content, colours, shortCut) {
    const { drawing, frames, boxes, plot, zoom = 1 } = content;
    const element = create("div", { inert: true });
    element.style.cssText = "position: fixed; top: 0; right: 200vw; width: 0; height: 0; overflow: hidden";
    const holders = boxes.map(({ width, height }) => {
      const holder = create("div", { className: "plot drawn" });
      holder.style.cssText = `width: ${width}px; height: ${height}px`;
      return holder;
    });
    element.append(...holders);
    document.body.append(element);

    const figure = new FigureView(element);
    await figure.mount(restyled(drawing, zoom), { shortCut });
    await figure.apply(frames);
    enlargeMarks(figure, 1 / zoom);
    for (const view of figure.views) showHighlight(view, Highlight.of(content.highlight));
    await figure.painted();
    const plots = figure.views.map((view, index) => new PicturePlot(view, holders[index], boxes[index]));
    return new Panel(content, colours, figure, typeof plot === "number" ? [plots[plot]] : plots);
  }

  /**
   * @param {PanelContent} content
   * @param {Colours} colours
   * @param {FigureView} figure
   * @param {PicturePlot[]} plots
   */
  constructor(content, colours, figure, plots) {
    this.content = content;
    this.colours = colours;
    this.figure = figure;
    this.plots = plots;
    /** @type {Place} The place of all its plots together, with their headings. */
    this.place = { x: 0, y: 0, width: 0, height: 0 };
    /** The top of its title. */
    this.top = 0;
  }

  remove() {
    this.figure.remove();
    this.figure.element.remove();
  }

  /**
   * What stands above the plots.
   * @param {number} width
   * @returns {Block}
   */
  header(width) {
    const { letter = "", title, finding, movingValue = "" } = this.content;
    const colour = this.colours.ink;
    const bold = { size: LETTER_SIZE, colour, bold: true };
    const indent = letter ? widthOf(letter, bold) + LETTER_SIZE / 2 : 0;
    const roomForValue = movingValue ? 8 * LETTER_SIZE : 0;
    const text = stacked(
      [
        paragraph(title, width - indent - roomForValue, { size: TITLE_SIZE, colour }),
        paragraph(finding, width - indent - (title ? 0 : roomForValue), { size: SMALLEST_TYPE, colour }),
      ],
      GAP_AFTER_TEXT,
    );
    const corners = [
      { ...bold, text: letter, x: 0, y: TITLE_SIZE },
      { ...bold, text: movingValue, x: width - widthOf(movingValue, bold), y: TITLE_SIZE },
    ].filter((line) => line.text);
    const height = Math.max(text.height, corners.length ? LETTER_SIZE + 2 * GAP_AFTER_TEXT : 0);
    return { lines: [...corners, ...moved(text.lines, indent, 0)], height: Math.ceil(height) };
  }

  /**
   * What stands under the plots.
   * @param {number} width
   * @returns {Block}
   */
  footer(width) {
    const { ink, muted } = this.colours;
    const note = paragraph(this.content.note, width, { size: SMALLEST_TYPE, colour: muted });
    const { lines, height } = stacked([table(this.content.table, width, ink), note], GAP_AFTER_TEXT);
    return { lines: moved(lines, 0, GAP_AFTER_TEXT), height: Math.ceil(height) };
  }

  /**
   * For each row of plots, the room above it for headings and legends.
   * @param {PicturePlot[][]} rows
   * @param {number} width
   */
  roomAbove(rows, width) {
    return rows.map((row, index) => {
      const headers = widthsIn(row, width).map((own, at) => row[at].header(own).height);
      return Math.ceil(Math.max(...headers)) + (index ? GAP / 2 : 0);
    });
  }

  /**
   * The height that suits the plots in these rows, with their headings.
   * @param {PicturePlot[][]} rows
   * @param {number} width
   */
  suitedHeight(rows, width) {
    return sum(this.roomAbove(rows, width)) + sum(heightsOf(rows, width));
  }

  /**
   * How rows of plots would share a place.
   * @param {PicturePlot[][]} rows
   * @param {Place} place
   * @returns {RowSizes}
   */
  rowSizes(rows, place) {
    const above = this.roomAbove(rows, place.width);
    return { above, heights: heightsOf(rows, place.width, place.height - sum(above)) };
  }

  /**
   * Lay the plots out in these rows, to fill a place.
   * @param {PicturePlot[][]} rows
   * @param {Place} place
   * @param {RowSizes} sizes
   */
  fill(rows, place, { above, heights }) {
    this.place = place;
    let { y } = place;
    rows.forEach((row, index) => {
      let { x } = place;
      y += above[index];
      widthsIn(row, place.width).forEach((width, at) => {
        row[at].fill({ x, y, width, height: heights[index] });
        x += width + GAP;
      });
      y += heights[index];
    });
  }

  /**
   * All the text that is not inside a plot, in its place in the picture.
   * @returns {Line[]}
   */
  lines() {
    const { x, y, width, height } = this.place;
    const headings = this.plots.flatMap((plot) => {
      const header = plot.header(plot.place.width);
      return moved(header.lines, plot.place.x, plot.place.y - header.height);
    });
    return [
      ...moved(this.header(width).lines, x, this.top),
      ...headings,
      ...moved(this.footer(width).lines, x, y + height),
    ];
  }
}
