// The pictures that a figure's menu offers, in three shapes.

import { all, get } from "../dom.js";
import { canvasOf, svgOf } from "../picture/files.js";
import { Picture } from "../picture/picture.js";
import { SMALLEST_TYPE } from "../picture/text.js";
import { addNote } from "./notes.js";
import { keptHighlight } from "./pointing.js";

/** @import { LayoutRequest } from "../picture/picture.js" */
/** @import { FigureView } from "../plot/figure.js" */
/**
 * @typedef {object} Shape
 * @property {LayoutRequest} request
 * @property {{ width: number, unit?: string }} svg The width of its SVG file.
 * @property {number} pixels The width of its PNG file.
 * @property {number} [points] The printed size of its smallest type, if it promises one.
 */

const LEAST_PNG_WIDTH = 1400; // pixels
const MARGINS = 12;
const COLUMN = { millimetres: 85, points: 7, dpi: 600 };
const MILLIMETRES_PER_INCH = 25.4;
const POINTS_PER_INCH = 72;

/**
 * The slide and the column are those of `trajlift export --width 1920 --height 1080` and of `--width 85mm`.
 * @type {Record<string, (figure: FigureView, zoom: number) => Shape>}
 */
const SHAPES = {
  screen(figure, zoom) {
    const box = get(".plots", figure.element).getBoundingClientRect();
    const typeScale = zoom * Number(document.documentElement.style.getPropertyValue("--growth") || 1);
    const width = Math.round(box.width) + MARGINS;
    return {
      request: { width: width / typeScale, plotsHeight: box.height / typeScale },
      svg: { width },
      pixels: width * Math.max(2, Math.ceil(LEAST_PNG_WIDTH / width)),
    };
  },
  slide: () => ({ request: { width: 768, height: 432, roomy: true }, svg: { width: 1920 }, pixels: 1920 }),
  column() {
    const { millimetres, points, dpi } = COLUMN;
    const inches = millimetres / MILLIMETRES_PER_INCH;
    const width = (SMALLEST_TYPE * POINTS_PER_INCH * inches) / points;
    return {
      request: { width, grain: width / millimetres },
      svg: { width: millimetres, unit: "mm" },
      pixels: Math.round(dpi * inches),
      points,
    };
  },
};

/**
 * @param {FigureView} figure
 * @param {{ kind: string, shape: string, note: string }} options The kind is "svg" or "png".
 * @returns {Promise<Blob>}
 */
export async function pictureOf(figure, { kind, shape, note }) {
  const { element } = figure;
  const zoom = Number(getComputedStyle(element).getPropertyValue("--zoom"));
  const { request, svg, pixels, points } = SHAPES[shape](figure, zoom);
  const title = get(".title", element).lastChild?.textContent?.trim() ?? "";
  const content = {
    drawing: figure.drawing,
    frames: [figure.shownFrame()],
    boxes: JSON.parse(element.dataset.boxes ?? ""),
    highlight: keptHighlight(),
    zoom,
    title,
    finding: figure.texts.finding ?? "",
    table: all("tr", element).map((row) => all("th, td", row).map((cell) => cell.textContent ?? "")),
    note,
  };
  const description = get("[data-slot=caption]", element).textContent ?? "";
  const picture = await Picture.of([content], request, { shortCut: element.dataset.paint === "short-cut" });
  try {
    if (points && picture.growth > 1) tellOfSmallType(picture.growth, points);
    if (kind === "png") return await pngOf(await canvasOf(picture, pixels));
    const text = svgOf(picture, { ...svg, metadata: { title, description, settings: note } });
    return new Blob([text], { type: "image/svg+xml" });
  } finally {
    picture.remove();
  }
}

/**
 * @param {number} growth How many times wider than a column the figure needs to be.
 * @param {number} points
 */
function tellOfSmallType(growth, points) {
  const text = get("#notes").dataset.smallType ?? "";
  const width = String(Math.round(growth * COLUMN.millimetres));
  addNote(text.replace("{width}", width).replace("{points}", String(Math.floor((10 * points) / growth) / 10)));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<Blob>}
 */
function pngOf(canvas) {
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("No PNG")))),
  );
}
