// Figures alone in a frame, as on a slide. They grow with the frame, and their controls give way when it is small.

import { all, find, on } from "../dom.js";
import { fitType, roomForType } from "../plot/type-size.js";
import { page } from "./state.js";

/** @import { FigureView } from "../plot/figure.js" */

const USUAL_FRAME = { width: 960, height: 600 }; // in a larger frame, the type grows
const LEAST_SHARE_OF_HEIGHT = 0.8; // of their height on the page, that plots can do with
const TALLEST_NEEDED = 390; // pixels
// Classes of the root element, in the order in which they are tried. figures.css says what each does.
const WAYS_TO_MAKE_ROOM = ["tight", "folded", "terse"];

let growth = 1;
let controlsAreUnfolded = false;

export function listenToFrame() {
  addEventListener("resize", fitToFrame);
  on("click", "#unfold", (button) => {
    controlsAreUnfolded = !controlsAreUnfolded;
    button.setAttribute("aria-expanded", String(controlsAreUnfolded));
    fitFigures();
  });
}

/** @param {FigureView} figure */
export function growWithFrame(figure) {
  fitType(figure, { drawn: drawnZoom(), wanted: drawnZoom() * growth });
}

function fitFigures() {
  for (const figure of page.figures.values()) if (figure.mounted) growWithFrame(figure);
  for (const plots of all(".stage .plots"))
    plots.classList.toggle("overflows", plots.scrollHeight > plots.offsetHeight + 1);
}

/** The factor on the size of the type in the drawings that Python sends. */
function drawnZoom() {
  return document.documentElement.classList.contains("large") ? 1.4 : 1;
}

export function fitToFrame() {
  const { style, classList } = document.documentElement;
  const stage = find(".stage");
  const zoom = drawnZoom();
  const usualHeight = USUAL_FRAME.height * (page.figures.size > 3 ? 1.6 : 1);
  const frameSize = Math.min(innerWidth / USUAL_FRAME.width, innerHeight / usualHeight);
  growth = stage ? Math.max(frameSize, 1 / zoom) : 1;
  style.setProperty("--growth", String(growth));
  classList.remove(...WAYS_TO_MAKE_ROOM, "reset-in-corner");
  if (stage) makeRoom(stage, zoom * growth);
  fitFigures();
}

/**
 * @param {HTMLElement} stage
 * @param {number} typeSize As a multiple of the usual size.
 */
function makeRoom(stage, typeSize) {
  const { classList } = document.documentElement;
  // Open controls take room from the plots, but only for as long as the reader wants them.
  find("#unfold")?.setAttribute("aria-expanded", "false");

  /** @param {HTMLElement} plots */
  const lacksRoom = (plots) => {
    const rowHeights = all(".row", plots).map((row) => Number(row.style.getPropertyValue("--height")));
    const heightOnPage = rowHeights.reduce((sum, height) => sum + height, 0);
    const room = Math.min(plots.offsetHeight / Math.min(heightOnPage, TALLEST_NEEDED), roomForType(plots, "Height"));
    return room < LEAST_SHARE_OF_HEIGHT * typeSize;
  };
  const isUpright = innerWidth < innerHeight;
  for (const way of isUpright ? WAYS_TO_MAKE_ROOM.slice(0, 1) : WAYS_TO_MAKE_ROOM) {
    if (all(".plots", stage).some(lacksRoom)) classList.add(way);
  }
  find("#unfold")?.setAttribute("aria-expanded", String(controlsAreUnfolded));
  if (!classList.contains("folded") && resetHasOwnRow()) classList.add("reset-in-corner");
}

function resetHasOwnRow() {
  const reset = find("#reset")?.getBoundingClientRect();
  const others = all(".bar [data-for] > *").map((control) => control.getBoundingClientRect());
  return Boolean(reset?.height && others.every(({ bottom }) => bottom <= reset.top));
}
