// The window that slides over a few sentences of the corpus, at the top of "Seeded or learned?".
// assets/html/corpus-window.html has the words. This only marks those that are inside the window.

import { all, find, get, on, setText } from "../dom.js";
import { page } from "./state.js";

/** The index of the word in the middle of the window, among all the words that are shown. */
let middle = 2;

export function listenToContextWindow() {
  on("input", "#window-slider", (slider) => showContextWindow(slider.valueAsNumber));
  on("click", "#corpus-window .sentence span", (word) => showContextWindow(shownWords().indexOf(word)));
}

function shownWords() {
  return all("#corpus-window .sentence span");
}

/** @param {number} [index] Of the word to put in the middle. By default the window stays where it is. */
export function showContextWindow(index = middle) {
  /** @type {HTMLInputElement | null} */
  const slider = find("#window-slider");
  if (!slider) return;
  const words = shownWords();
  middle = Math.min(index, words.length - 1);
  const centre = words[middle];
  const reach = Number(page.values.context);
  const context = words.filter(
    (word, at) => word !== centre && word.parentElement === centre.parentElement && Math.abs(at - middle) <= reach,
  );
  for (const word of words) {
    word.classList.toggle("middle", word === centre);
    word.classList.toggle("context", context.includes(word));
  }

  const output = get("#window-pairs");
  const { pairs = "", alone = "", comma = "" } = output.dataset;
  /** @type {Record<string, string | null>} */
  const fields = { word: centre.textContent, context: context.map((word) => word.textContent).join(comma) };
  const sentence = (context.length ? pairs : alone).replace(/\{(\w+)\}/g, (_, name) => fields[name] ?? "");
  setText(output, sentence);
  slider.valueAsNumber = middle;
  slider.setAttribute("aria-valuetext", sentence);
}
