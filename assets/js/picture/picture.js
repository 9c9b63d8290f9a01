// Lays figures out as a picture of a given size. Start here to read how pictures are made.
//
// The smallest type always has the size SMALLEST_TYPE, so a small picture with large type is a small layout. If the
// figures do not fit, the layout grows until they do. Whoever asked for it can then scale it down, which makes the
// type smaller, or say what size is needed.

import { sum } from "../numbers.js";
import { Panel, TITLE_SIZE } from "./panel.js";
import { isStrip, leastShare, rankedArrangements } from "./rows.js";
import { moved, paragraph } from "./text.js";

/** @import { Colours, PanelContent, RowSizes } from "./panel.js" */
/** @import { PicturePlot, Place } from "./plot.js" */
/**
 * @typedef {object} LayoutRequest
 * @property {number} width
 * @property {number | null} [height] Without it, the picture is as tall as suits its figures.
 * @property {number} [plotsHeight] In place of `height`, the height of the plots alone.
 * @property {number} [grain] A width that has grown is a multiple of this, such as a millimetre.
 * @property {number} [columns] How many figures stand side by side.
 * @property {string} [title] Of a whole sheet.
 * @property {boolean} [roomy] Whether to grow until the plots are nearly as large as on the page.
 * @property {boolean} [moving] Whether it is a film, whose labels stay where Bokeh draws them.
 */
/**
 * @typedef {object} Placement Where a figure goes.
 * @property {Panel} panel
 * @property {PicturePlot[][]} rows
 * @property {Place} place
 * @property {number} share The least share of its size on the page that any of its plots has.
 */

const MARGIN = 6;
const GAP_BETWEEN_PANELS = 16;
const NARROWEST_PANEL = 100;
const GROWTH = 1.07;
const ROOMY_SHARE = 0.75; // of their size on the page
const HOPELESS_SHARE = 0.2; // Plots that would be smaller than this are not even drawn.
// Labels that are still crowded in a plot this large stand for data that coincide, so more room would not help.
const AMPLE_SHARE = 1.1;
const TALLER = 1.25; // If the height is free, a crowded figure is tried again with this much more.
// How far a label may be moved, in lines of text, before the plot counts as too crowded.
const FARTHEST_MOVE = { still: 1, moving: 0.4 };
const PAGE_SHAPE = 1.38; // The height of a sheet over its width. At 170 to 180 mm wide, it fits A4 with margins.
const WIDEST_ALIGNMENT = 36; // Frames whose edges are further apart than this are not lined up.

export class Picture {
  /**
   * Call `remove` when the picture is no longer needed.
   * @param {PanelContent[]} contents
   * @param {LayoutRequest} request
   * @param {{ shortCut: boolean }} options
   */
  static async of(contents, request, { shortCut }) {
    const style = getComputedStyle(document.body);
    const colours = { paper: style.backgroundColor, ink: style.color, muted: style.getPropertyValue("--muted") };
    const panels = await Promise.all(contents.map((content) => Panel.mount(content, colours, shortCut)));
    const picture = new Picture(panels, colours, request);
    const grain = request.grain ?? 1;
    while (!picture.#layOut()) picture.width = grain * Math.ceil((GROWTH * picture.width) / grain);
    if (panels.length > 1 && !request.height && picture.height > PAGE_SHAPE * picture.width) picture.#fitOnPage();
    return picture;
  }

  /**
   * @param {Panel[]} panels
   * @param {Colours} colours
   * @param {LayoutRequest} request
   */
  constructor(panels, colours, request) {
    this.panels = panels;
    this.colours = colours;
    this.request = request;
    this.plots = panels.flatMap((panel) => panel.plots);
    this.width = request.width;
    this.height = 0;
  }

  /** How many times wider than requested it had to be. */
  get growth() {
    return this.width / this.request.width;
  }

  /** All the text that is not inside a plot. */
  lines() {
    return [...moved(this.#title().lines, MARGIN, MARGIN), ...this.panels.flatMap((panel) => panel.lines())];
  }

  remove() {
    for (const panel of this.panels) panel.remove();
  }

  #title() {
    const style = { size: TITLE_SIZE, colour: this.colours.ink, bold: true };
    return paragraph(this.request.title ?? "", this.width - 2 * MARGIN, style);
  }

  /** Make the plots of a sheet lower, unless they would then lack room. */
  #fitOnPage() {
    const free = this.request;
    this.request = { ...free, height: PAGE_SHAPE * free.width };
    if (this.#layOut()) return;
    this.request = free;
    this.#layOut();
  }

  /** Try each figure's arrangements at the present width, and say whether all the figures fit. */
  #layOut() {
    const attempts = new Map(this.panels.map((panel) => [panel, 0]));
    for (;;) {
      const places = this.#plan(attempts);
      if (!places) return false;
      for (const one of places) one.panel.fill(one.rows, one.place, levelRowSizes(one, places));
      alignFrames(this.plots);
      const crowded = places.filter((one) => !this.#draw(one));
      if (!crowded.length) return true;
      for (const { panel } of crowded) attempts.set(panel, (attempts.get(panel) ?? 0) + 1);
    }
  }

  /**
   * Choose a place for each figure, and rows for its plots, and set the picture's height.
   * @param {Map<Panel, number>} attempts How many arrangements of each figure have failed.
   * @returns {Placement[] | null} Null if a figure has no arrangement left to try.
   */
  #plan(attempts) {
    const { columns = 1, height, plotsHeight, roomy } = this.request;
    const width = Math.floor((this.width - 2 * MARGIN - (columns - 1) * GAP_BETWEEN_PANELS) / columns);
    if (width < NARROWEST_PANEL) return null;
    const isHeightFree = !height && !plotsHeight;
    const choices = new Map(
      this.panels.map((panel) => [panel, choicesAt(panel, width)[isHeightFree ? (attempts.get(panel) ?? 0) : 0]]),
    );
    if (![...choices.values()].every(Boolean)) return null;

    // A band is a row of figures on the sheet. Their titles, plots and small print all start level.
    const bands = Array.from({ length: Math.ceil(this.panels.length / columns) }, (_, index) => {
      const panels = this.panels.slice(index * columns, (index + 1) * columns);
      return {
        panels,
        above: Math.max(...panels.map((panel) => panel.header(width).height)),
        suited: Math.max(...panels.map((panel) => choices.get(panel)?.height ?? 0)),
        below: Math.max(...panels.map((panel) => panel.footer(width).height)),
      };
    });
    const titleHeight = Math.ceil(this.#title().height);
    let y = MARGIN + (titleHeight && titleHeight + MARGIN);
    const gaps = (bands.length - 1) * GAP_BETWEEN_PANELS;
    const aroundPlots = y + sum(bands.map(({ above, below }) => above + below)) + gaps + MARGIN;
    const allSuited = sum(bands.map(({ suited }) => suited));
    if (height) this.height = height * this.growth;
    else this.height = Math.ceil(aroundPlots + (plotsHeight ? plotsHeight * this.growth : allSuited));

    const places = [];
    for (const { panels, above, suited, below } of bands) {
      const bandHeight = Math.floor((suited * (this.height - aroundPlots)) / allSuited);
      for (const [column, panel] of panels.entries()) {
        const rows = isHeightFree
          ? choices.get(panel)?.rows
          : rankedArrangements(panel.plots, width, bandHeight)[attempts.get(panel) ?? 0];
        if (!rows) return null;
        const share = leastShare(rows, width, bandHeight - sum(panel.roomAbove(rows, width)));
        if (share < (roomy ? ROOMY_SHARE : HOPELESS_SHARE)) return null;
        const x = MARGIN + column * (width + GAP_BETWEEN_PANELS);
        panel.top = y;
        places.push({ panel, rows, share, place: { x, y: y + above, width, height: bandHeight } });
      }
      y += above + bandHeight + below + GAP_BETWEEN_PANELS;
    }
    return places;
  }

  /**
   * Draw a figure's plots, and say whether they fit.
   * @param {Placement} placement
   */
  #draw({ panel, share }) {
    const { moving, roomy } = this.request;
    const farthest = FARTHEST_MOVE[moving ? "moving" : "still"];
    const isAmple = share >= AMPLE_SHARE;
    return panel.plots.every((plot) => {
      const hasRoom = plot.isLegible && !(roomy && plot.place.height < plot.heightForNames);
      return (hasRoom || isAmple) && (plot.draw() <= farthest || isAmple);
    });
  }
}

/**
 * The rows and the heights to try, in order, for a figure that may be as tall as it needs.
 * @param {Panel} panel
 * @param {number} width
 */
function choicesAt(panel, width) {
  return rankedArrangements(panel.plots, width).flatMap((rows) =>
    [1, TALLER].map((stretch) => ({ rows, height: stretch * panel.suitedHeight(rows, width) })),
  );
}

/**
 * The sizes of a figure's rows. Figures that stand side by side, with equally many rows, keep those rows level.
 * @param {Placement} own
 * @param {Placement[]} places
 * @returns {RowSizes}
 */
function levelRowSizes(own, places) {
  const isFlexible = (/** @type {Placement} */ { panel }) => !panel.plots.some((plot) => isStrip(plot) || plot.aspect);
  const isAlike = (/** @type {Placement} */ other) =>
    other.place.y === own.place.y && other.rows.length === own.rows.length && isFlexible(own) && isFlexible(other);
  const alike = places.filter((other) => other === own || isAlike(other));
  const sizes = alike.map(({ panel, rows, place }) => panel.rowSizes(rows, place));
  if (sizes.length === 1) return sizes[0];
  const above = own.rows.map((_, row) => Math.max(...sizes.map((one) => one.above[row])));
  const weights = own.rows.map((_, row) => sum(sizes.map((one) => one.heights[row])));
  const scale = (own.place.height - sum(above)) / sum(weights);
  return { above, heights: weights.map((weight) => Math.floor(scale * weight)) };
}

/**
 * Line up the left axes of plots that stand in a column, and the bottom axes of those that stand in a row.
 * @param {PicturePlot[]} plots
 */
function alignFrames(plots) {
  for (const side of /** @type {const} */ (["left", "bottom"])) {
    const edgeOf = (/** @type {PicturePlot} */ { place }) => (side === "left" ? place.x : place.y + place.height);
    const movable = plots.filter((plot) => plot.hasAxis[side] && !plot.aspect);
    const borders = movable.map((plot) => plot.borders[side]);
    movable.forEach((plot, index) => {
      const near = borders.filter(
        (border, other) =>
          Math.abs(edgeOf(movable[other]) - edgeOf(plot)) <= 2 && border - borders[index] < WIDEST_ALIGNMENT,
      );
      if (Math.max(...near) > borders[index]) plot.widenBorder(side, Math.max(...near));
    });
  }
}
