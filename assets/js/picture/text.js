// The type of a picture: its font and sizes, and how text is measured and broken into lines.

import { create } from "../dom.js";

/**
 * A line of text that starts at `x`, on the baseline `y`.
 * @typedef {{ text: string, x: number, y: number, size: number, colour: string, bold?: boolean }} Line
 */
/** @typedef {{ size: number, colour: string, bold?: boolean }} TextStyle */
/** @typedef {{ lines: Line[], height: number }} Block Lines whose places are measured from the block's corner. */

// Chromium embeds only plain TrueType fonts in a PDF as they are. It turns any other kind into a Type 3 font, which
// journals often refuse. So this list names Chinese fonts that are TrueType. Arial has nearly the widths of Roboto, and
// stands in for it in a program that ignores the fonts inside an SVG file.
export const FONT = [
  "Roboto, Signs, Arial, Helvetica, 'Liberation Sans', 'DejaVu Sans'",
  "'Microsoft YaHei', 'Heiti SC', 'WenQuanYi Micro Hei', 'WenQuanYi Zen Hei', 'Droid Sans Fallback'",
  "'Arial Unicode MS', sans-serif",
].join(", ");

// A picture is laid out in units in which its smallest type has this size, and is then scaled as a whole.
// app/export/page_size.py has the same number.
export const SMALLEST_TYPE = 11;
export const LINE_SPACING = 1.3;

// A line breaks between two settings if it can, then between words, and only then between characters.
const BREAKS = [/(?<= · )/, /(?<= )/, /(?:)/u];
// Small text is measured in whole pixels on some systems, so text is measured large and scaled down.
const RULER_SIZE = 100;
const GAP_BETWEEN_ENTRIES = 10;

/** @type {CanvasRenderingContext2D | undefined} */
let ruler;

/**
 * @param {string} text
 * @param {{ size: number, bold?: boolean }} style
 */
export function widthOf(text, { size, bold }) {
  ruler ??= /** @type {CanvasRenderingContext2D} */ (create("canvas").getContext("2d"));
  ruler.font = `${bold ? "bold " : ""}${RULER_SIZE}px ${FONT}`;
  return (ruler.measureText(text).width * size) / RULER_SIZE;
}

/**
 * @param {string} text
 * @param {(line: string) => boolean} fits
 */
export function wrapLines(text, fits) {
  let pieces = [text];
  for (const place of BREAKS) pieces = pieces.flatMap((piece) => (fits(piece) ? [piece] : piece.split(place)));
  const lines = [""];
  for (const piece of pieces) {
    if (fits(lines.at(-1) + piece) || !lines.at(-1)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.replace(/ (· )?$/, ""));
}

/**
 * Text that is wrapped to a width. An empty text takes no room.
 * @param {string} text
 * @param {number} width
 * @param {TextStyle} style
 * @returns {Block}
 */
export function paragraph(text, width, style) {
  const texts = text ? wrapLines(text, (line) => widthOf(line, style) <= width) : [];
  const step = LINE_SPACING * style.size;
  const lines = texts.map((line, index) => ({ ...style, text: line, x: 0, y: style.size + index * step }));
  return { lines, height: lines.length * step };
}

/**
 * A legend whose entries run along a line, and continue on the next when it is full.
 * @param {{ text: string, colour: string }[]} entries
 * @param {number} width
 * @returns {Block}
 */
export function legend(entries, width) {
  /** @type {Line[]} */
  const lines = [];
  let x = 0;
  let top = 0;
  let height = 0;
  for (const { text, colour } of entries) {
    const style = { size: SMALLEST_TYPE, colour };
    const entryWidth = widthOf(text, style);
    if (x + entryWidth > width) {
      x = 0;
      top = height;
    }
    const entry = paragraph(text, width, style);
    lines.push(...moved(entry.lines, x, top));
    x += entryWidth + GAP_BETWEEN_ENTRIES;
    height = Math.max(height, top + entry.height);
  }
  return { lines, height };
}

/**
 * A table whose first row is its head. The columns share the width in proportion to their longest cells.
 * @param {string[][]} rows
 * @param {number} width
 * @param {string} colour
 * @returns {Block}
 */
export function table(rows, width, colour) {
  const styleOf = (/** @type {number} */ row) => ({ size: SMALLEST_TYPE, colour, bold: row === 0 });
  const needs = (rows[0] ?? []).map(
    (_, column) => GAP_BETWEEN_ENTRIES + Math.max(...rows.map((cells, row) => widthOf(cells[column], styleOf(row)))),
  );
  const stretch = width / needs.reduce((sum, need) => sum + need, 0);
  const blocks = rows.map((cells, row) => {
    let x = 0;
    const block = { lines: /** @type {Line[]} */ ([]), height: 0 };
    cells.forEach((text, column) => {
      const cell = paragraph(text, stretch * needs[column] - GAP_BETWEEN_ENTRIES / 2, styleOf(row));
      block.lines.push(...moved(cell.lines, x, 0));
      block.height = Math.max(block.height, cell.height);
      x += stretch * needs[column];
    });
    return block;
  });
  return stacked(blocks, 1);
}

/**
 * Blocks one under another, with a gap after each that is not empty.
 * @param {Block[]} blocks
 * @param {number} gap
 * @returns {Block}
 */
export function stacked(blocks, gap) {
  /** @type {Block} */
  const whole = { lines: [], height: 0 };
  for (const { lines, height } of blocks) {
    whole.lines.push(...moved(lines, 0, whole.height));
    if (height) whole.height += height + gap;
  }
  return whole;
}

/**
 * @param {Line[]} lines
 * @param {number} across
 * @param {number} down
 */
export function moved(lines, across, down) {
  return lines.map((line) => ({ ...line, x: line.x + across, y: line.y + down }));
}
