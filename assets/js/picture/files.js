// Writes a picture that has been laid out: as SVG, as a canvas, or as a frame of a film.

import { create, get } from "../dom.js";
import { FONT } from "./text.js";

/** @import { Picture } from "./picture.js" */
/** @typedef {{ title: string, description: string, settings: string }} Metadata */

const SVG = "http://www.w3.org/2000/svg";
const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const DUBLIN_CORE = "http://purl.org/dc/elements/1.1/";

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function svgElement(tag, attributes, text = "") {
  const element = document.createElementNS(SVG, tag);
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {Metadata} metadata */
function metadataElements({ title, description, settings }) {
  const holder = svgElement("metadata", {});
  const source = holder
    .appendChild(document.createElementNS(RDF, "rdf:RDF"))
    .appendChild(document.createElementNS(RDF, "rdf:Description"))
    .appendChild(document.createElementNS(DUBLIN_CORE, "dc:source"));
  source.textContent = settings;
  return [svgElement("title", {}, title), svgElement("desc", {}, description), holder];
}

/**
 * @param {Picture} picture
 * @param {{ width: number, unit?: string, metadata?: Metadata }} options The `unit` is such as "mm", or else pixels.
 */
export function svgOf(picture, { width: shownWidth, unit = "", metadata }) {
  const { width, height } = picture;
  const svg = svgElement("svg", {
    width: shownWidth + unit,
    height: Number(((shownWidth * height) / width).toFixed(3)) + unit,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": FONT,
    "text-rendering": "geometricPrecision",
  });
  if (metadata) svg.append(...metadataElements(metadata));
  svg.append(svgElement("style", {}, get("#label-fonts").textContent ?? ""));
  svg.append(svgElement("rect", { width, height, fill: picture.colours.paper }));
  for (const { nodes, place } of picture.plots) {
    const group = svgElement("g", { transform: `translate(${place.x} ${place.y})` });
    group.append(...nodes);
    svg.append(group);
  }
  for (const { text, x, y, size, colour, bold } of picture.lines()) {
    const style = { fill: colour, "font-size": size, "font-weight": bold ? "bold" : "normal" };
    svg.append(svgElement("text", { x: x.toFixed(2), y: y.toFixed(2), ...style }, text));
  }
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a word may hold a control character, which XML cannot.
  return new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
}

/**
 * @param {Picture} picture
 * @param {number} pixels The width of the canvas.
 */
export function blankCanvas(picture, pixels) {
  const canvas = create("canvas", { width: pixels, height: Math.round((pixels * picture.height) / picture.width) });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  context.fillStyle = picture.colours.paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  return context;
}

/**
 * Drawn from the SVG, so that it is sharp whatever the resolution of this screen.
 * @param {Picture} picture
 * @param {number} pixels Its width.
 */
export async function canvasOf(picture, pixels) {
  const src = URL.createObjectURL(new Blob([svgOf(picture, { width: pixels })], { type: "image/svg+xml" }));
  const image = create("img", { src });
  await image.decode();
  const context = blankCanvas(picture, pixels);
  context.drawImage(image, 0, 0);
  URL.revokeObjectURL(src);
  return context.canvas;
}

/**
 * Bokeh paints the plots as they now stand, which is many times quicker than going by way of SVG.
 * @param {Picture} picture
 * @param {CanvasRenderingContext2D} film From `blankCanvas`.
 */
export function paintFrame(picture, film) {
  const scale = film.canvas.width / picture.width;
  film.resetTransform();
  film.fillStyle = picture.colours.paper;
  film.fillRect(0, 0, film.canvas.width, film.canvas.height);
  // Bokeh paints an export at the resolution of the screen, so the screen is said to have that of the film.
  const screenRatio = devicePixelRatio;
  window.devicePixelRatio = scale;
  for (const { view, place } of picture.plots) {
    film.drawImage(view.export("png").canvas, Math.round(scale * place.x), Math.round(scale * place.y));
  }
  window.devicePixelRatio = screenRatio;
  film.scale(scale, scale);
  for (const { text, x, y, size, colour, bold } of picture.lines()) {
    film.font = `${bold ? "bold " : ""}${size}px ${FONT}`;
    film.fillStyle = colour;
    film.fillText(text, x, y);
  }
}
