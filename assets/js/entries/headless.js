// What app/export/headless.py calls to have figures drawn, in a page that nobody sees.

import { blankCanvas, canvasOf, paintFrame, svgOf } from "../picture/files.js";
import { Picture } from "../picture/picture.js";
import { FONT } from "../picture/text.js";
import { holdAxes } from "../plot/fit.js";

/** @import { Metadata } from "../picture/files.js" */
/** @import { PanelContent } from "../picture/panel.js" */
/** @import { LayoutRequest } from "../picture/picture.js" */
/** @import { Frame } from "../protocol.js" */

/** @param {HTMLCanvasElement} canvas */
function base64Of(canvas) {
  return canvas.toDataURL().split(",")[1];
}

/** @param {{ short_cut: boolean }} boot */
export function start({ short_cut: shortCut }) {
  /** @type {Picture} */
  let picture;
  /** @type {CanvasRenderingContext2D | null} */
  let film = null;
  holdAxes(true); // so that they keep their first ends for a whole film
  Bokeh.set_log_level("warn");

  const renderer = {
    font: () => FONT,

    /** @type {(contents: PanelContent[], request: LayoutRequest) => Promise<{ width: number, height: number }>} */
    async layOut(contents, request) {
      picture?.remove();
      film = null;
      picture = await Picture.of(contents, request, { shortCut });
      return { width: picture.width, height: picture.height };
    },

    /** @type {(pixels: number) => Promise<string>} */
    async png(pixels) {
      return base64Of(await canvasOf(picture, pixels));
    },

    /** @type {(width: number, unit: string, metadata?: Metadata) => string} */
    svg(width, unit, metadata) {
      return svgOf(picture, { width, unit, metadata });
    },

    /** @type {(frames: Frame[], texts: Partial<PanelContent>, pixels: number) => Promise<string>} */
    async frame(frames, texts, pixels) {
      const [panel] = picture.panels;
      Object.assign(panel.content, texts);
      await panel.figure.apply(frames);
      await panel.figure.painted();
      film ??= blankCanvas(picture, pixels);
      paintFrame(picture, film);
      return base64Of(film.canvas);
    },
  };
  Object.assign(window, { renderer });
}
