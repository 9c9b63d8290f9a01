// With "?figure=4,7", an offline file of many figures shows only those, and the controls that move them.

import { all, find, get } from "../dom.js";
import { clamp } from "../numbers.js";

/** @import { Note } from "../protocol.js" */
/**
 * @typedef {object} Alone What app/export/offline.py adds to a file that has more than one figure.
 * @property {string} page The body with every figure in one frame, and every control.
 * @property {Record<string, string[]>} keys By figure, the keys of the controls that move it.
 * @property {Record<string, number>} numbers By the name of each figure, its number.
 * @property {string} absent The note on a figure that the file lacks, with "{number}" in it.
 */

const LONGEST_RUN = 99;

/**
 * The figures that a link names, by name, by number or as a run such as "17-19". An unknown name stays as it is.
 * @param {string} text
 * @param {Alone["numbers"]} numbers
 * @returns {(number | string)[]}
 */
export function figuresIn(text, numbers) {
  const items = text.split(",").map((item) => item.trim().toLowerCase());
  const figures = items.filter(Boolean).flatMap((item) => {
    if (Object.hasOwn(numbers, item)) return [numbers[item]];
    const ends = item.split("-").map(Number);
    if (!ends.every(Number.isInteger)) return /** @type {(number | string)[]} */ ([item]);
    const first = Math.min(...ends);
    const length = clamp(Math.max(...ends) - first + 1, 1, LONGEST_RUN);
    return Array.from({ length }, (_, step) => first + step);
  });
  return [...new Set(figures)];
}

/**
 * @param {Alone | undefined} alone
 * @param {string} query
 * @returns {Note[]}
 */
export function showFiguresAlone(alone, query) {
  const link = new URLSearchParams(query);
  const { classList } = document.documentElement;
  /** @type {Note[]} */
  let notes = [];
  if (alone && !link.has("step")) {
    const asked = figuresIn(link.get("figure") ?? "", alone.numbers);
    const present = asked.filter((figure) => Object.hasOwn(alone.keys, figure));
    const absent = asked.filter((figure) => !present.includes(figure));
    notes = absent.map((figure) => ({ text: alone.absent.replace("{number}", () => String(figure)), key: null }));
    if (present.length) showOnly(present, alone);
  }
  if (classList.contains("embed") && link.has("controls")) {
    classList.toggle("bare", ["0", "false"].includes(link.get("controls")?.toLowerCase() ?? ""));
  }
  return notes;
}

/**
 * @param {(number | string)[]} figures
 * @param {Alone} alone
 */
function showOnly(figures, alone) {
  get("#page").innerHTML = alone.page;
  const stage = get(".stage");
  stage.replaceChildren(...figures.map((figure) => get(`#figure-${figure}`)));
  const keys = figures.flatMap((figure) => alone.keys[figure]);
  for (const control of all("[data-for]")) if (!keys.includes(control.dataset.for ?? "")) control.remove();
  if (!find(".bar [data-key]")) for (const part of all(".bar, #unfold")) part.remove();
  document.documentElement.classList.add("staged", "embed");
}
