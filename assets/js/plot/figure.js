// Puts a figure's Bokeh document on the page, and applies frames to it. No maths happens here.

import { all, find, setText } from "../dom.js";
import { columnsOf, decodeColumn } from "./columns.js";
import { fitAxes } from "./fit.js";
import { fastPainter } from "./repaint.js";

/** @import { Column, Frame, Values, Versions } from "../protocol.js" */
/** @import { Changes } from "./repaint.js" */

/**
 * Set some columns of some data sources, in Bokeh's own way.
 * @param {Changes} changes
 */
async function paintPlainly(changes) {
  for (const [source, columns] of changes) source.data = { ...columnsOf(source), ...columns };
}

/** @param {FontFace} face */
function isForLabels({ family }) {
  return family === "Roboto" || family === "Signs";
}

/** One `<figure>` of the page. assets/html/figure.html writes the attributes that it reads. */
export class FigureView {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.number = Number(element.dataset.figure);
    /** The keys whose change may change what it shows. */
    this.follows = (element.dataset.follows ?? "").split(" ");
    /** Whether it may be drawn before the reader comes near it. */
    this.eager = "eager" in element.dataset;
    /** Whether the server computes it in the background. */
    this.slow = "slow" in element.dataset;

    /** @type {boolean | undefined} Unknown until the browser has first looked. */
    this.visible = undefined;
    this.near = false;
    this.mounted = false;

    /** The `page.changeCount` as of which it is current, or -1 if it has yet to get its frames. */
    this.changeCount = -1;
    /** While a slow figure is computed, the time at which to ask for it again. */
    this.askAgainAt = 0;
    /** @type {Values | null} The state of the last reply that it showed. */
    this.values = null;
    /** @type {Versions} */
    this.versions = {};

    /** Its Bokeh document as JSON, from which a picture draws a copy. */
    this.drawing = "";
    /** @type {BokehModel} */
    this.document = null;
    /** @type {BokehView[]} */
    this.views = [];
    /** @type {Map<string, BokehModel>} */
    this.sources = new Map();
    /** @type {Record<string, any>} Its sentences and its table, by name. */
    this.texts = {};
    /** @type {Map<string, Column>} Each column as it last arrived, so that an unchanged one is not painted. */
    this.received = new Map();
    this.paint = paintPlainly;
  }

  /**
   * Draw the empty plots.
   * @param {string} drawing A Bokeh document as JSON.
   * @param {{ shortCut: boolean }} options Whether to paint with repaint.js.
   */
  async mount(drawing, { shortCut }) {
    this.drawing = drawing;
    const json = JSON.parse(drawing);
    // Bokeh measures each label once, so its font must be ready.
    await Promise.all([...document.fonts].filter(isForLabels).map((face) => face.load()));
    const places = all(".plot", this.element);
    /** @type {string[]} */
    const ids = json.roots.map((/** @type {{ id: string }} */ root) => root.id);
    const roots = Object.fromEntries(ids.map((id, index) => [id, places[index]]));
    const [views] = await Bokeh.embed.embed_items({ figure: json }, [{ docid: "figure", root_ids: ids, roots }]);

    this.document = [...views][0].model.document;
    this.views = this.document.roots().map((/** @type {BokehModel} */ root) => views.get(root));
    for (const model of this.document.all_models) {
      if (model.type === "ColumnDataSource") this.sources.set(model.name ?? model.id, model);
    }
    this.paint = (shortCut && fastPainter(this.views)) || paintPlainly;
    this.element.dataset.paint = this.paint === paintPlainly ? "plain" : "short-cut";
    for (const view of this.views) fitAxes(view);
    for (const place of places) place.classList.add("drawn");
    this.mounted = true;
  }

  /**
   * Several frames may fill different columns of one source, so each source is set once, after all of them.
   * @param {Frame[]} frames
   * @param {Versions} [versions] What the parts that made those frames now show.
   */
  async apply(frames, versions = {}) {
    Object.assign(this.versions, versions);
    /** @type {Changes} */
    const changes = new Map();
    /** @type {[string, Frame[string]][]} */
    const texts = [];
    for (const [name, content] of frames.flatMap((frame) => Object.entries(frame))) {
      if (typeof content === "string" || name === "table") texts.push([name, content]);
      else this.#collectChanges(name, content, changes);
    }
    await this.paint(changes);
    for (const [name, content] of texts) this.#write(name, content);
  }

  /** Wait until what has been applied is on the plots' canvases. */
  async painted() {
    await new Promise(requestAnimationFrame);
    await Promise.all(this.views.map((view) => view.ready));
  }

  /**
   * One frame with every column that it now shows.
   * @returns {Frame}
   */
  shownFrame() {
    /** @type {Record<string, Record<string, Column>>} */
    const frame = {};
    for (const [id, column] of this.received) {
      const [sourceName, columnName] = id.split("\n");
      frame[sourceName] = { ...frame[sourceName], [columnName]: column };
    }
    return frame;
  }

  remove() {
    if (!this.mounted) return;
    this.document.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(this.document), 1);
  }

  /**
   * @param {string} sourceName
   * @param {Record<string, Column>} columns
   * @param {Changes} changes
   */
  #collectChanges(sourceName, columns, changes) {
    const source = this.sources.get(sourceName);
    if (!source) return;
    for (const [columnName, column] of Object.entries(columns)) {
      const id = `${sourceName}\n${columnName}`;
      if (this.received.get(id) === column) continue;
      this.received.set(id, column);
      changes.set(source, { ...changes.get(source), [columnName]: decodeColumn(column) });
    }
  }

  /**
   * Fill the element whose `data-slot` has this name: a sentence, a button's settings, or the rows of a table.
   * @param {string} name
   * @param {Frame[string]} content
   */
  #write(name, content) {
    this.texts[name] = content;
    const isCaveat = name === "bend" && this.element.id; // which stands in the margin, outside the figure
    const slot = isCaveat ? find(`#bend-${this.number} p`) : find(`[data-slot="${name}"]`, this.element);
    if (slot instanceof HTMLButtonElement) {
      slot.dataset.set = String(content);
      slot.disabled = !content;
    } else if (typeof content === "string") {
      setText(slot, content);
    } else if (slot instanceof HTMLTableSectionElement) {
      const columns = Object.values(content);
      slot.replaceChildren();
      for (let index = 0; index < columns[0].length; index++) {
        const row = slot.insertRow();
        for (const column of columns) row.insertCell().textContent = String(column[index]);
      }
    }
  }
}
