// Figures that fill the screen: alone, as on a slide, or on Explore. One or two that are alone keep their captions,
// and their controls give way in a small frame. Any others are *tiles*, which share one caption at the foot.

import { all, find, on, setPressed } from "../dom.js";
import { clamp, sum } from "../numbers.js";
import { setCompact, squareCells } from "../plot/compact.js";
import { fitType, roomForType } from "../plot/type-size.js";
import { clearHighlight } from "./pointing.js";
import { setKey } from "./requests.js";
import { isEmbedded, page } from "./state.js";
import { bestRows, rowsUpTo } from "./tile-rows.js";

/** @import { FigureView } from "../plot/figure.js" */

// In a larger frame, the type of figures that are alone grows.
const USUAL_FRAME = { width: 960, height: 600 };
const USUAL_FRAME_OF_TILES = { width: 1440, height: 900 };
const LEAST_SHARE = 0.8; // of their size on the page, that plots can do with
const TALLEST_NEEDED = 390; // pixels
const TITLE_HEIGHT = 28;
const WIDEST_PHONE = 640;
const TILE_TYPE = { least: 0.9, most: 1.25 }; // times the usual size
// Classes of the root element, in the order in which they are tried. stage.css says what each does.
const WAYS_TO_MAKE_ROOM = ["tight", "folded", "terse"];

/** The size that the plots' type should have, as a multiple of the usual size. */
let typeSize = 1;
let controlsAreUnfolded = false;
let enlarged = "0";
let compared = "";

export function listenToStage() {
  addEventListener("resize", fitToFrame);
  on("click", "#unfold", (button) => {
    controlsAreUnfolded = !controlsAreUnfolded;
    button.setAttribute("aria-expanded", String(controlsAreUnfolded));
    fitFigures();
  });
  on("click", "[data-enlarge]", ({ dataset }) =>
    setKey("enlarged", dataset.enlarge === enlarged ? "0" : dataset.enlarge),
  );
  addEventListener(
    "keydown",
    ({ key }) => {
      if (key !== "Escape" || find(".menu[open], dialog[open]") || clearHighlight()) return;
      if (enlarged !== "0") setKey("enlarged", "0");
    },
    true,
  );
  for (const type of /** @type {const} */ (["pointerover", "focusin"])) {
    on(type, ".stage figure:not(.captioned)", (figure) => {
      find(".captioned")?.classList.remove("captioned");
      figure.classList.add("captioned");
    });
  }
}

/** Call this after a reply. */
export function reviewStage() {
  if (page.values.enlarged !== enlarged) fitToFrame();
}

/** @param {FigureView} figure One that has been drawn. */
export function fitFigure(figure) {
  const { element } = figure;
  if (element.hidden) return;
  for (const holder of all(".plot", element)) holder.style.margin = "";
  setCompact(figure, element.classList.contains("compact"));
  fitType(figure, { drawn: drawnZoom(), wanted: typeSize });
  if (element.closest(".stage")) squareCells(figure);
}

function fitFigures() {
  for (const figure of page.figures.values()) if (figure.mounted) fitFigure(figure);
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
  const isSlide = classList.contains("talk");
  const areTiles = Boolean(stage) && (!isEmbedded() || page.figures.size > 2);
  const usual = areTiles && !isSlide ? USUAL_FRAME_OF_TILES : USUAL_FRAME;
  const frameSize = Math.min(innerWidth / usual.width, innerHeight / usual.height);
  const growth = isEmbedded() ? Math.max(frameSize, 1 / drawnZoom()) : 1;
  style.setProperty("--growth", String(growth));
  typeSize = drawnZoom() * growth;
  enlarged = page.values.enlarged;
  classList.remove(...WAYS_TO_MAKE_ROOM, "reset-in-corner");
  classList.toggle("tiles", areTiles && !isSlide);
  classList.toggle("one-column", areTiles && !isSlide && innerWidth <= WIDEST_PHONE);
  if (areTiles && isSlide) typeSize *= USUAL_FRAME.height / USUAL_FRAME_OF_TILES.height;
  if (stage && page.figures.size) arrange(stage, areTiles);
  if (stage && !areTiles && !isSlide) makeRoom(stage);
  if (compared !== page.values.each) find(".scrolls [data-copies]")?.scrollIntoView({ block: "nearest" });
  compared = page.values.each;
  find("main")?.classList.add("arranged");
  fitFigures();
}

/** The figures to lay out, which are all unless one is enlarged. */
function figuresOnShow() {
  const figures = all(".stage figure");
  const large = figures.find(({ dataset }) => dataset.figure === enlarged);
  for (const figure of figures) {
    figure.hidden = Boolean(large) && figure !== large;
    figure.classList.toggle("enlarged", figure === (figures.length > 1 ? large : figures[0]));
    setPressed(find("[data-enlarge]", figure), figure === large);
  }
  return large ? [large] : figures;
}

/**
 * Give each figure its size. Tiles that would be too small keep their size, and the stage scrolls.
 * @param {HTMLElement} stage
 * @param {boolean} areTiles
 */
function arrange(stage, areTiles) {
  const figures = figuresOnShow();
  const tiles = figures.map(({ dataset }) => {
    const [width, height] = (dataset.tile ?? "").split(" ").map(Number);
    return { width: typeSize * width, height: typeSize * (height + TITLE_HEIGHT) };
  });
  const isOneColumn = document.documentElement.classList.contains("one-column");
  const room = { width: stage.offsetWidth, height: stage.offsetHeight };
  const best = bestRows(tiles, room);
  const scrolls = isOneColumn || (areTiles && figures.length > 1 && best.scale < LEAST_SHARE);
  const { rows, heights } = scrolls ? rowsUpTo(tiles, isOneColumn ? 0 : room.width / TILE_TYPE.least, room) : best;
  stage.classList.toggle("scrolls", scrolls && !isOneColumn);
  if (areTiles) typeSize *= scrolls ? 1 : clamp(best.scale, TILE_TYPE.least, TILE_TYPE.most);

  for (const [number, row] of rows.entries()) {
    const rowWidth = sum(row.map((index) => tiles[index].width));
    for (const index of row) {
      const { style, classList } = figures[index];
      const share = areTiles ? tiles[index].width / rowWidth : 1 / row.length;
      style.width = `${99.99 * share}%`;
      style.height = scrolls ? `${heights[number]}px` : `${(100 * heights[number]) / sum(heights)}%`;
      const height = scrolls ? heights[number] : (room.height * heights[number]) / sum(heights);
      const isNarrow = areTiles ? share * room.width < LEAST_SHARE * tiles[index].width : innerWidth <= WIDEST_PHONE;
      classList.toggle("stacked", isNarrow && innerWidth < innerHeight);
      classList.toggle("compact", areTiles && isSmall(figures[index], share * room.width, height));
      sizePlots(figures[index], isOneColumn ? tiles[index].height : 0);
    }
  }
}

/**
 * Whether a tile lacks the room for its figure's whole form. One that is enlarged always has that form.
 * @param {HTMLElement} figure
 * @param {number} width
 * @param {number} height
 */
function isSmall(figure, width, height) {
  /** @type {{ width: number, height: number, row: number }[]} */
  const boxes = JSON.parse(figure.dataset.boxes ?? "");
  const wholeWidth = sum(boxes.filter(({ row }) => !row).map((box) => box.width));
  const wholeHeight = sum([...new Map(boxes.map((box) => [box.row, box.height])).values()]);
  const share = Math.min(width / wholeWidth, height / wholeHeight) / typeSize;
  return share < LEAST_SHARE && !figure.classList.contains("enlarged");
}

/**
 * In one column, a figure is as tall as its plots and its caption need.
 * @param {HTMLElement} figure
 * @param {number} height Of its tile, or 0 to let the plots fill the figure.
 */
function sizePlots(figure, height) {
  const inFirstRow = all(".row:first-child .plot", figure).filter((plot) => plot.offsetWidth).length;
  const count = figure.classList.contains("stacked") ? inFirstRow : 1;
  find(".plots", figure)?.style.setProperty("height", height ? `${count * height}px` : "");
  if (height) figure.style.height = "";
}

/** @param {HTMLElement} stage */
function makeRoom(stage) {
  const { classList } = document.documentElement;
  // Open controls take room from the plots, but only for as long as the reader wants them.
  find("#unfold")?.setAttribute("aria-expanded", "false");

  /** @param {HTMLElement} plots */
  const lacksRoom = (plots) => {
    const heightOnPage = sum(all(".row", plots).map((row) => Number(row.style.getPropertyValue("--height"))));
    const room = Math.min(plots.offsetHeight / Math.min(heightOnPage, TALLEST_NEEDED), roomForType(plots, "Height"));
    return room < LEAST_SHARE * typeSize;
  };
  const isUpright = innerWidth < innerHeight;
  for (const way of isUpright ? WAYS_TO_MAKE_ROOM.slice(0, 1) : WAYS_TO_MAKE_ROOM) {
    if (all("figure:not([hidden]) .plots", stage).some(lacksRoom)) classList.add(way);
  }
  find("#unfold")?.setAttribute("aria-expanded", String(controlsAreUnfolded));
  if (!classList.contains("folded") && resetHasOwnRow()) classList.add("reset-in-corner");
}

function resetHasOwnRow() {
  const reset = find("#reset")?.getBoundingClientRect();
  const others = all(".bar [data-for] > *").map((control) => control.getBoundingClientRect());
  return Boolean(reset?.height && others.every(({ bottom }) => bottom <= reset.top));
}
