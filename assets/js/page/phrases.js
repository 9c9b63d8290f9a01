// Pressing a phrase of the prose brings its figure back, if that has scrolled away.

import { find, get, on } from "../dom.js";
import { page } from "./state.js";

const LEAST_IN_VIEW = 120; // pixels

export function listenToPhrases() {
  on("click", ".phrase", (phrase) => {
    const figure = figureOf(phrase);
    const barBottom = find(".bar")?.getBoundingClientRect().bottom ?? 0;
    if (figure && get(".plots", figure).getBoundingClientRect().bottom < barBottom + LEAST_IN_VIEW) {
      figure.scrollIntoView();
    }
  });
}

/**
 * The nearest figure above a phrase that its first setting moves. A highlight acts on any figure.
 * @param {HTMLElement} phrase
 */
function figureOf(phrase) {
  const [key] = new URLSearchParams(phrase.dataset.set).keys();
  const { top } = phrase.getBoundingClientRect();
  const moved = [...page.figures.values()].filter(({ follows }) => !key || follows.includes(key));
  return moved.findLast(({ element }) => element.getBoundingClientRect().top < top)?.element;
}
