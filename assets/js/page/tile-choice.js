// Adds, removes and exchanges the figures of Explore.
//
//   data-toggle-figure   on a checkbox or a button: the figure that it adds or removes
//   data-exchange        on a select in a figure: the chosen figure takes that one's place

import { all, on } from "../dom.js";
import { setKey } from "./requests.js";
import { page } from "./state.js";

/** @type {{ stage: Element, figures: string[] } | undefined} So that quick clicks add up before any reply. */
let asked;

/** @param {(figures: string[]) => string[]} change */
function changeFigures(change) {
  const [stage] = all(".stage");
  const isWaiting = asked?.stage === stage || page.changes.some(([key]) => key === "figure");
  const before = isWaiting && asked ? asked.figures : [...page.figures.keys()].map(String);
  const figures = change(before);
  if (!figures.length) return;
  asked = { stage, figures };
  setKey("figure", figures.join());
}

export function listenToTileChoice() {
  on("click", "[data-toggle-figure]", ({ checked, dataset: { toggleFigure: number } }) => {
    changeFigures((figures) => [...figures.filter((other) => other !== number), ...(checked ? [number] : [])]);
  });
  on("change", "[data-exchange]", (select) => {
    const place = all("[data-exchange]").indexOf(select);
    changeFigures((figures) => figures.with(place, select.value));
  });
}
