// The tour's card stands in the page, just above the figure that it points at, and so can never cover that figure.

import { all, find, get, on, prefersReducedMotion } from "../dom.js";
import { bringInTaughtAbove } from "./bar.js";
import { memory } from "./memory.js";
import { page } from "./state.js";

let finishWasPressed = false;

export function listenToTour() {
  // A step that is on show already does not change when it is resumed, so no reply would scroll to it.
  on("click", "#to-step, #start-tour", () => get(".tour").hidden || scrollToCard());
  on("click", "#finish-tour", () => {
    finishWasPressed = true;
  });
}

/**
 * Show the card of the present step, or close the tour.
 * @param {{ scroll: boolean }} options
 */
export function showTourStep({ scroll }) {
  const tour = find(".tour");
  if (!tour) return;
  const hadFocus = Boolean(document.activeElement?.closest(".tour, #start-tour"));
  const card = find(`[data-step="${page.values.step}"]`, tour);
  const lastFigure = find(".pointed");
  const isFinished = finishWasPressed && !card;
  if (card) memory.step = page.values.step;
  if (isFinished) memory.step = null;
  finishWasPressed = false;

  for (const other of all("[data-step]", tour)) other.hidden = other !== card;
  lastFigure?.classList.remove("pointed");
  tour.hidden = !card;
  get("#to-step").hidden = !card;
  labelStartButton();

  if (card) {
    pointAt(get(`#figure-${card.dataset.at}`), tour);
    bringInTaughtAbove(tour); // now, because the bar's height decides how far to scroll
    if (scroll) scrollToCard();
    if (hadFocus) get(".main", card).focus({ preventScroll: true });
    return;
  }
  // The card that had the focus is gone, so the keyboard goes on from where the tour has left the reader.
  const place = isFinished ? get("#summary") : lastFigure;
  if (isFinished) place?.scrollIntoView();
  if (hadFocus && place) {
    place.tabIndex = -1;
    place.focus({ preventScroll: true });
  }
}

function labelStartButton() {
  const button = get("#start-tour");
  const { start = "", resume = "" } = button.dataset;
  const step = memory.step ?? "1";
  const place = 1 + all(".tour [data-step]").findIndex((card) => card.dataset.step === step);
  button.dataset.set = place > 1 ? `resume=${step}` : `step=${step}`;
  button.textContent = place > 1 ? resume.replace("{number}", String(place)) : start;
}

/**
 * Put the tour above the row that a figure is in.
 * @param {HTMLElement} figure
 * @param {HTMLElement} tour
 */
function pointAt(figure, tour) {
  figure.classList.add("pointed");
  tour.remove();
  const { top } = figure.getBoundingClientRect();
  const neighbours = all("figure", figure.parentElement ?? document);
  const firstInRow = neighbours.find((other) => other.getBoundingClientRect().top === top) ?? figure;
  firstInRow.before(tour);
}

function scrollToCard() {
  const top = get(".tour").getBoundingClientRect().top - get(".bar").offsetHeight - 6;
  scrollBy({ top, behavior: prefersReducedMotion() ? "auto" : "smooth" });
}
