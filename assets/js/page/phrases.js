// Pressing a phrase of the prose brings its figure back, if that has scrolled away. A phrase with a subject picks it
// out, but only until the reader presses a phrase again or leaves the figure. Later sentences are about all the marks.

import { find, get, on } from "../dom.js";
import { clearHighlight, keepSubject } from "./pointing.js";
import { page } from "./state.js";

const LEAST_IN_VIEW = 120; // pixels

/** @type {HTMLElement | null} The phrase whose subject is picked out. */
let pressed = null;

export function listenToPhrases() {
  const leaving = new IntersectionObserver((entries) => {
    if (!entries.at(-1)?.isIntersecting) release();
  });
  function release() {
    leaving.disconnect();
    if (pressed) clearHighlight();
    pressed = null;
  }

  on("click", ".phrase", (phrase, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const figure = figureOf(phrase);
    const barBottom = find(".bar")?.getBoundingClientRect().bottom ?? 0;
    if (figure && get(".plots", figure).getBoundingClientRect().bottom < barBottom + LEAST_IN_VIEW) {
      figure.scrollIntoView();
    }
    const wasPressed = phrase === pressed && !get("#highlighted").hidden;
    release();
    if (wasPressed || !phrase.dataset.subject) return;
    pressed = phrase;
    keepSubject(Number(phrase.dataset.subject));
    if (figure) leaving.observe(figure);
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
