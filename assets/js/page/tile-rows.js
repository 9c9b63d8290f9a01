// Chooses the rows in which figures stand on a stage. It only does sums on boxes.

import { sum } from "../numbers.js";

/** @typedef {{ width: number, height: number }} Size */
/**
 * @typedef {object} Arrangement
 * @property {number[][]} rows The indices of the tiles in each row.
 * @property {number[]} heights The least height of each row.
 * @property {number} scale By how much all the tiles can grow, or must shrink, to fill the room.
 */

/**
 * Fill each row in turn, as far as a width allows.
 * @param {Size[]} tiles
 * @param {number} limit
 * @param {Size} room
 * @returns {Arrangement}
 */
export function rowsUpTo(tiles, limit, room) {
  /** @type {number[][]} */
  const rows = [];
  const widthOf = (/** @type {number[]} */ row) => sum(row.map((index) => tiles[index].width));
  for (const [index, { width }] of tiles.entries()) {
    const last = rows.at(-1);
    if (last && widthOf(last) + width <= limit) last.push(index);
    else rows.push([index]);
  }
  const heights = rows.map((row) => Math.max(...row.map((index) => tiles[index].height)));
  return { rows, heights, scale: Math.min(room.width / Math.max(...rows.map(widthOf)), room.height / sum(heights)) };
}

/**
 * The rows in which the tiles, in their order, are largest. Of equally good ones, it takes the most even.
 * @param {Size[]} tiles
 * @param {Size} room
 */
export function bestRows(tiles, room) {
  const widths = tiles.map(({ width }) => width);
  const limits = widths.flatMap((_, first) => widths.map((_, last) => sum(widths.slice(first, last + 1))));
  const arrangements = limits.sort((a, b) => a - b).map((limit) => rowsUpTo(tiles, limit, room));
  return arrangements.reduce((best, next) => (next.scale > best.scale ? next : best));
}
