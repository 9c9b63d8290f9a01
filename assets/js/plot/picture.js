// A figure as a picture: its title, plots and table, over a note of what it shows.

import { all, create, get } from "../dom.js";

/** @import { FigureView } from "./figure.js" */
/**
 * @typedef {{ size: number, colour: string, weight: number, x: number, y: number, alignRight?: boolean }} TextStyle
 * @typedef {object} PictureLayout Where everything goes, in CSS pixels.
 * @property {{ view: BokehView, x: number, y: number, width: number, height: number }[]} plots
 * @property {({ text: string } & TextStyle)[]} texts
 * @property {string} title
 * @property {string} description
 * @property {string} paper
 * @property {string} font
 * @property {number} width
 * @property {number} height
 */

const SVG = "http://www.w3.org/2000/svg";
// A line breaks between two settings if it can, then between words, and only then between characters.
const BREAKS = [/(?<= · )/, /(?<= )/, /(?:)/u];

/**
 * @param {string} text
 * @param {(line: string) => boolean} fits
 */
export function wrapLines(text, fits) {
  let pieces = [text];
  for (const place of BREAKS) pieces = pieces.flatMap((piece) => (fits(piece) ? [piece] : piece.split(place)));
  const lines = [""];
  for (const piece of pieces) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.replace(/ (· )?$/, ""));
}

/**
 * @param {FigureView} figure
 * @param {{ note: string, movingValue?: string, margin?: number }} options A film prints its `movingValue`.
 * @returns {PictureLayout}
 */
export function layOutPicture(figure, { note, movingValue, margin = 8 }) {
  const { element } = figure;
  const plotArea = get(".plots", element).getBoundingClientRect();
  const title = get(".title", element);
  const { color: ink, backgroundColor: paper, fontFamily: font } = getComputedStyle(document.body);
  const muted = getComputedStyle(get("figcaption", element)).color;
  const size = Number.parseFloat(getComputedStyle(title).fontSize);
  const width = Math.round(plotArea.width) + 2 * margin;
  const ruler = /** @type {CanvasRenderingContext2D} */ (create("canvas").getContext("2d"));
  /** @type {PictureLayout["texts"]} */
  const texts = [];
  let y = margin - 0.3 * size;

  /** @type {(text: string, style: Partial<TextStyle>) => void} */
  const addText = (text, style) => {
    texts.push({ text, x: margin, y, size, colour: ink, weight: 400, ...style });
  };
  /** @type {(text: string, room: number, style: { size: number, colour?: string }) => void} */
  const addParagraph = (text, room, style) => {
    ruler.font = `${style.size}px ${font}`;
    for (const line of wrapLines(text, (line) => ruler.measureText(line).width <= room)) {
      y += 1.35 * style.size;
      addText(line, style);
    }
  };

  const heading = [...title.childNodes].map((node) => node.textContent?.trim()).join("\u2002·\u2002");
  addParagraph(heading, plotArea.width - (movingValue === undefined ? 0 : 10 * size), { size });
  if (movingValue) {
    addText(movingValue, { x: width - margin, y: texts[0].y, alignRight: true, weight: 600, size: 1.15 * size });
  }
  y += 0.7 * size;

  const plots = figure.views.map((view) => {
    const box = view.el.getBoundingClientRect();
    return {
      view,
      x: margin + box.left - plotArea.left,
      y: y + box.top - plotArea.top,
      width: box.width,
      height: box.height,
    };
  });
  y += plotArea.height;

  for (const row of /** @type {HTMLTableRowElement[]} */ (all("tr", element))) {
    y += 1.45 * size;
    for (const cell of row.cells) {
      addText(cell.textContent ?? "", {
        x: margin + cell.offsetLeft,
        size: 0.9 * size,
        weight: row.rowIndex ? 400 : 600,
      });
    }
  }
  y += 0.4 * size;
  addParagraph(note, plotArea.width, { size: 0.8 * size, colour: muted });

  const description = get("[data-slot=caption]", element).textContent ?? "";
  return {
    plots,
    texts,
    title: title.textContent ?? "",
    description,
    paper,
    font,
    width,
    height: Math.ceil(y + margin),
  };
}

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

/**
 * @param {PictureLayout} layout
 * @param {number} [shownWidth]
 * @param {string} [unit] Of `shownWidth`, such as "mm". By default it is pixels.
 */
export function svgOf(layout, shownWidth = layout.width, unit = "") {
  const { width, height } = layout;
  const shownHeight = Number(((shownWidth * height) / width).toFixed(3));
  const svg = svgElement("svg", {
    width: shownWidth + unit,
    height: shownHeight + unit,
    viewBox: `0 0 ${width} ${height}`,
  });
  svg.append(svgElement("title", {}, layout.title), svgElement("desc", {}, layout.description));
  svg.append(svgElement("rect", { width, height, fill: layout.paper }));
  for (const { view, x, y } of layout.plots) {
    const group = svgElement("g", { transform: `translate(${x} ${y})` });
    group.append(...view.export("svg").canvas.childNodes);
    svg.append(group);
  }
  for (const outline of all("text[fill=none]", svg)) outline.remove(); // Bokeh gives each label an invisible copy
  for (const { text, x, y, size, colour, weight } of layout.texts) {
    const style = { fill: colour, "font-family": layout.font, "font-size": size, "font-weight": weight };
    svg.append(svgElement("text", { x, y, ...style }, text));
  }
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a word may hold a control character, which XML cannot.
  return new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\v\f\x0e-\x1f]/g, "\ufffd");
}

/**
 * Drawn from the SVG, so that it is sharp whatever the resolution of this screen.
 * @param {PictureLayout} layout
 * @param {number} pixels Its width.
 */
export async function canvasOf(layout, pixels) {
  const src = URL.createObjectURL(new Blob([svgOf(layout, pixels)], { type: "image/svg+xml" }));
  const image = create("img", { src });
  await image.decode();
  const canvas = create("canvas", { width: pixels, height: Math.floor((pixels * layout.height) / layout.width) });
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  URL.revokeObjectURL(src);
  return canvas;
}
