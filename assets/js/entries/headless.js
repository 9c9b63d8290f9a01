// What app/export/headless.py calls to have a figure drawn, in a page that nobody sees.

import { create, get } from "../dom.js";
import { FigureView } from "../plot/figure.js";
import { holdAxes } from "../plot/fit.js";
import { canvasOf, layOutPicture, svgOf } from "../plot/picture.js";

/** @import { Frame } from "../protocol.js" */

/** @param {HTMLCanvasElement} canvas */
function base64Of(canvas) {
  return canvas.toDataURL().split(",")[1];
}

/** @param {{ margin: number, short_cut: boolean }} boot */
export function start({ margin, short_cut: shortCut }) {
  /** @type {FigureView} */
  let figure;
  /** @type {CanvasRenderingContext2D} */
  let film;
  holdAxes(true); // so that they keep their first ends for a whole film
  Bokeh.set_log_level("warn");

  async function painted() {
    await new Promise(requestAnimationFrame);
    await Promise.all(figure.views.map((view) => view.ready));
  }

  const renderer = {
    /** @type {(html: string, drawing: string, frames: Frame[]) => Promise<void>} */
    async mount(html, drawing, frames) {
      figure?.remove();
      get("#page").innerHTML = html;
      figure = new FigureView(get("figure"));
      await figure.mount(drawing, { shortCut });
      await figure.apply(frames);
      await painted();
      await painted(); // an axis that has just been fitted paints once more
    },

    /** @type {(note: string, pixels: number) => Promise<string>} */
    async png(note, pixels) {
      return base64Of(await canvasOf(layOutPicture(figure, { note, margin }), pixels));
    },

    /** @type {(note: string, width: number, unit: string) => string} */
    svg(note, width, unit) {
      return svgOf(layOutPicture(figure, { note, margin }), width, unit);
    },

    /**
     * Every frame is as tall as the frame with the longest note.
     * @type {(notes: string[], pixels: number) => void}
     */
    startFilm(notes, pixels) {
      const layouts = notes.map((note) => layOutPicture(figure, { note, margin }));
      const scale = pixels / layouts[0].width;
      const tallest = Math.max(...layouts.map((layout) => layout.height));
      const canvas = create("canvas", { width: pixels, height: 2 * Math.ceil((scale * tallest) / 2) });
      film = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
      film.scale(scale, scale);
    },

    /**
     * Copied from the plots' own canvases, which is many times quicker than going by way of SVG.
     * @type {(frames: Frame[], note: string, movingValue: string) => Promise<string>}
     */
    async frame(frames, note, movingValue) {
      await figure.apply(frames);
      await painted();
      const { plots, texts, paper, font } = layOutPicture(figure, { note, movingValue, margin });
      film.fillStyle = paper;
      film.fillRect(0, 0, 1e5, 1e5);
      for (const { view, x, y, width, height } of plots) film.drawImage(view.export("png").canvas, x, y, width, height);
      for (const { text, x, y, size, colour, weight, alignRight } of texts) {
        film.font = `${weight} ${size}px ${font}`;
        film.fillStyle = colour;
        film.textAlign = alignRight ? "right" : "left";
        film.fillText(text, x, y);
      }
      return base64Of(film.canvas);
    },
  };
  Object.assign(window, { renderer });
}
