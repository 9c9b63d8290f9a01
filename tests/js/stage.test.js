import assert from "node:assert/strict";
import { test } from "node:test";
import { bestRows } from "../../assets/js/page/tile-rows.js";
import { Highlight } from "../../assets/js/plot/subjects.js";

/** Every way to break so many tiles into rows, in their order. */
function allRows(count, first = 0) {
  if (first === count) return [[]];
  return Array.from({ length: count - first }, (_, extra) => first + extra + 1).flatMap((next) => {
    const row = Array.from({ length: next - first }, (_, step) => first + step);
    return allRows(count, next).map((rest) => [row, ...rest]);
  });
}

test("no rows make tiles of one height larger than the chosen rows do", () => {
  let seed = 1;
  const random = (least, most) => {
    seed = (seed * 48271) % 2147483647;
    return least + (seed % (most - least));
  };
  for (let trial = 0; trial < 200; trial++) {
    const tiles = Array.from({ length: random(1, 9) }, () => ({ width: random(250, 700), height: 280 }));
    const room = { width: random(400, 2000), height: random(400, 1200) };
    const widthOf = (row) => row.reduce((total, index) => total + tiles[index].width, 0);
    const scaleOf = (rows) => Math.min(room.width / Math.max(...rows.map(widthOf)), room.height / (280 * rows.length));
    const { rows } = bestRows(tiles, room);
    assert.deepEqual(rows.flat(), [...tiles.keys()]);
    assert.equal(scaleOf(rows), Math.max(...allRows(tiles.length).map(scaleOf)));
  }
});

test("a highlight keeps the marks that its subject is in", () => {
  const names = ["cat", "dog", "fig", "plum", "pets", "fruit", "words", "categories", "micro", "meso"];
  const table = {
    names,
    labels: {},
    words: 4,
    spans: [
      [0, 2],
      [2, 4],
    ],
    first_scale: 8,
  };
  const keeps = (name, ...ofMark) =>
    Highlight.of({ table, name }).keeps(...[0, 1].map((at) => (ofMark[at] ? names.indexOf(ofMark[at]) : Number.NaN)));
  const kept = [
    ["cat", "cat"],
    ["cat", "pets"],
    ["pets", "dog"],
    ["cat", "fig", "cat"],
    ["pets", "cat", "dog"],
    ["cat", "meso"],
    ["meso"],
    ["words", "words", "fig"],
  ];
  const faded = [
    ["cat", "dog"],
    ["cat", "fruit"],
    ["pets", "cat", "fig"],
    ["meso", "micro"],
    ["fig", "words", "cat"],
    ["words", "categories", "meso"],
  ];
  for (const marks of kept) assert.ok(keeps(...marks), String(marks));
  for (const marks of faded) assert.ok(!keeps(...marks), String(marks));
});
