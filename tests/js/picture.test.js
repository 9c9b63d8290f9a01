// The sums behind a picture's layout: which plots share a row, and how labels are moved apart.

import assert from "node:assert/strict";
import { test } from "node:test";
import { heightsOf, rankedArrangements } from "../../assets/js/picture/rows.js";
import { spread } from "../../assets/js/picture/spread.js";

const BOUNDS = { left: 0, top: 0, right: 100, bottom: 40 };

function label(left, top, width, mobility = 1) {
  return { box: { left, top, right: left + width, bottom: top + 10 }, mobility };
}

function shape(width, height, row = 0) {
  return { width, height, row, leastHeight: 0, heightAt: () => height };
}

test("labels that are clear stay where they are", () => {
  const { moves, isClear } = spread([label(0, 0, 40), label(50, 0, 40)], BOUNDS);
  assert.ok(isClear && moves.every(({ x, y }) => x === 0 && y === 0));
});

test("a label gives way to a tick, and comes in from the edge", () => {
  const { moves, isClear } = spread([label(10, 10, 40, 0.01), label(10, 14, 40), label(80, 0, 30)], BOUNDS);
  assert.ok(isClear && Math.abs(moves[0].y) < 0.1 && moves[1].y - moves[0].y >= 6);
  assert.deepEqual(moves[2], { x: -10, y: 0 });
});

test("labels that cannot fit are reported", () => {
  assert.equal(spread([label(0, 0, 120)], BOUNDS).isClear, false);
  const five = [0, 1, 2, 3, 4].map((top) => label(0, top, 90));
  assert.equal(spread(five, BOUNDS).isClear, false);
});

test("a row is broken up in a narrow or an upright picture", () => {
  const plots = [1, 2, 3, 4].map(() => shape(240, 240));
  const lengths = (...size) => rankedArrangements(plots, ...size)[0].map((row) => row.length);
  assert.deepEqual([lengths(900), lengths(370), lengths(200, 900)], [[4], [2, 2], [1, 1, 1, 1]]);
});

test("a strip keeps its height", () => {
  assert.deepEqual(heightsOf([[shape(600, 400)], [shape(600, 50, 1)]], 600, 250), [200, 50]);
});
