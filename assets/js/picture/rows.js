// Chooses how a figure's plots are put into rows for a picture of a given size. It only does sums on boxes.

import { sum } from "../numbers.js";

/**
 * @typedef {object} Shape What the choice needs to know about one plot.
 * @property {number} width Its width on the page.
 * @property {number} height Its height on the page.
 * @property {number} row Its row on the page.
 * @property {number} [aspect] The height of its frame over the width, if that is fixed.
 * @property {number} leastHeight Below this, it would lose some of its words.
 * @property {(width: number) => number} heightAt The height that suits it at a width.
 */
/** @typedef {{ width: number, height: number }} Size */

export const GAP = 10; // between two plots
const TALLEST_STRIP = 100;
const FLATTER = 0.75; // Plots that stand side by side on the page are this much flatter one under another.
const COMFORTABLE_SHARE = 0.62; // of its width on the page, below which a row is better broken up

/**
 * A strip, such as a timeline or a legend, keeps its height whatever the size of the picture.
 * @param {Size} shape
 */
export function isStrip({ height }) {
  return height < TALLEST_STRIP;
}

/**
 * Every way to break the page's rows into shorter rows of even length, from the widest to the narrowest.
 * @template {Shape} T
 * @param {T[]} shapes
 * @returns {T[][][]}
 */
function arrangementsOf(shapes) {
  const rows = [...new Set(shapes.map(({ row }) => row))].map((row) => shapes.filter((shape) => shape.row === row));
  const byRowCount = new Map();
  for (let most = Math.max(...rows.map((row) => row.length)); most > 0; most--) {
    const broken = rows.flatMap((row) => {
      const count = Math.ceil(row.length / most);
      const length = Math.ceil(row.length / count);
      return Array.from({ length: count }, (_, index) => row.slice(index * length, (index + 1) * length));
    });
    if (!byRowCount.has(broken.length)) byRowCount.set(broken.length, broken);
  }
  return [...byRowCount.values()];
}

/**
 * The plots of a row share its width as they do on the page.
 * @param {Shape[]} row
 * @param {number} width
 */
export function widthsIn(row, width) {
  const scale = (width - GAP * (row.length - 1)) / sum(row.map((shape) => shape.width));
  return row.map((shape) => Math.floor(scale * shape.width));
}

/**
 * The height of each row. Without a `height` for them all to share, each has the height that suits it.
 * @param {Shape[][]} rows
 * @param {number} width
 * @param {number} [height]
 */
export function heightsOf(rows, width, height) {
  const isBroken = new Set(rows.map((row) => row[0].row)).size < rows.length;
  /** @type {(shape: Shape, width: number) => number} */
  const suitedFor = (shape, own) => {
    const suits = shape.heightAt(own);
    return isBroken && !shape.aspect && !isStrip(shape) ? Math.max(FLATTER * suits, shape.leastHeight) : suits;
  };
  const suited = rows.map((row) => Math.max(...widthsIn(row, width).map((own, at) => suitedFor(row[at], own))));
  if (height === undefined) return suited.map(Math.ceil);
  const keeps = rows.map((row) => row.every(isStrip));
  const kept = sum(suited.filter((_, at) => keeps[at]));
  const stretch = (height - kept) / (sum(suited) - kept);
  return suited.map((own, at) => Math.floor(keeps[at] ? Math.min(own, height) : stretch * own));
}

/**
 * The least share of its width or height on the page that any plot keeps.
 * @param {Shape[][]} rows
 * @param {number} width
 * @param {number} [height]
 */
export function leastShare(rows, width, height) {
  const heights = heightsOf(rows, width, height);
  const shares = rows.flatMap((row, index) =>
    widthsIn(row, width).map((own, at) => {
      const shape = row[at];
      if (isStrip(shape) && rows.length > 1) return Number.POSITIVE_INFINITY;
      return Math.min(own / shape.width, height === undefined ? own / shape.width : heights[index] / shape.height);
    }),
  );
  return Math.min(...shares);
}

/**
 * The arrangements that are worth trying, with the best first.
 * @template {Shape} T
 * @param {T[]} shapes
 * @param {number} width
 * @param {number} [height] Without it, the plots may be as tall as they need.
 */
export function rankedArrangements(shapes, width, height) {
  const arrangements = arrangementsOf(shapes);
  if (height !== undefined) {
    return arrangements.sort((a, b) => leastShare(b, width, height) - leastShare(a, width, height)).slice(0, 2);
  }
  const first = arrangements.findIndex((rows) => leastShare(rows, width) >= COMFORTABLE_SHARE);
  return arrangements.slice(first); // If none is comfortable, this is the narrowest alone.
}
