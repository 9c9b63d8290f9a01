// Makes marks into controls. Each handle is an invisible element over its mark, so that it has a cursor and a size
// of its own, and a finger anywhere else still scrolls the page.
//
// `Chart.describe_for_browser` writes a tag on the plot for each set of handles. These are the kinds:
//
//   knob, line, scrubber   Dragging one of `marks` sets the keys of the tracks `x` and `y`.
//   carry                  One of `marks`, or its name, can be dropped in one of `zones`, which moves the word to
//                          that category. With Shift held, the word is added to the category.
//   names                  A click on the axis at `side` applies the nearest of `picks`.

import { create } from "../dom.js";
import { clamp, nearestIndex } from "../numbers.js";
import { labelBox, tryInternals } from "./internals.js";

/** @typedef {{ x: number, y: number }} Point In pixels, from the plot's top left corner. */
/** @typedef {{ move?: (point: Point) => void, end?: (point: Point | null, withShift: boolean) => void }} Drag */
/** @typedef {(settings: string[]) => void} Send Takes settings, each "key=value". */
/** @typedef {() => void} Placer Puts a handle back over its mark. */
/**
 * A key, and a data source with its values ("value") at some places on an axis ("at").
 * @typedef {{ key: string, source: BokehModel, decimals?: number, length?: string }} Track
 */

const KINDS = ["knob", "line", "scrubber", "carry", "names"];
const HANDLE_PIXELS = 28;
const PIXELS_BEFORE_A_DRAG = 5;
const ACCENT = "#2b83c9";
const LAYER_STYLE = "position: absolute; inset: 0; pointer-events: none; contain: layout style";
const UNSELECTABLE = "user-select: none; -webkit-user-select: none";
const ZONE_STYLE = `border: 2px solid ${ACCENT}; border-radius: 7px; background: ${ACCENT}18`;
const CHIP_STYLE =
  "font: 600 13px Roboto, Arial, sans-serif; padding: 3px 9px; border-radius: 12px; white-space: nowrap; color: #fff; background: #14508a";

/**
 * @param {BokehView} view A plot.
 * @param {Send} send
 * @param {string[]} [kindsLeftOut]
 */
export function addHandles(view, send, kindsLeftOut = []) {
  /** @type {any[]} */
  const tags = view.model.tags.filter(
    (/** @type {any} */ { kind }) => KINDS.includes(kind) && !kindsLeftOut.includes(kind),
  );
  if (!tags.length) return;
  const layer = new HandleLayer(view, send);
  /** @type {Placer[][]} */
  const placers = tags.map(() => []);

  function placeAll() {
    if (!layer.element.isConnected) view.shadow_el.append(layer.element);
    tags.forEach((tag, index) => {
      const count = tag.marks ? (layer.glyphOf(tag.marks).sx?.length ?? 0) : 1;
      const makeHandle = { carry: carriedWord, names: axisNames }[String(tag.kind)] ?? draggableMark;
      while (placers[index].length < count) placers[index].push(makeHandle(layer, tag, placers[index].length));
      for (const place of placers[index]) place();
    });
  }

  tryInternals("dragging", () => view.repainted.connect(() => layer.attempt(placeAll)));
}

/** The element over one plot that holds its handles. */
class HandleLayer {
  #works = true;
  /** @type {WeakMap<HTMLElement, string>} */
  #boxes = new WeakMap();

  /**
   * @param {BokehView} view
   * @param {Send} send
   */
  constructor(view, send) {
    this.view = view;
    this.send = send;
    this.element = create("div");
    this.element.style.cssText = `${LAYER_STYLE}; ${UNSELECTABLE}`;
  }

  /**
   * Run code that reads Bokeh's views. After a failure the plot has no handles.
   * @param {() => void} run
   */
  attempt(run) {
    this.#works &&= tryInternals("dragging", run);
    if (!this.#works) this.element.remove();
  }

  /** @param {BokehModel} renderer */
  glyphOf(renderer) {
    return this.view.renderer_views.get(renderer).glyph;
  }

  /**
   * @param {string} style
   * @param {string} [className]
   */
  addBox(style, className = "") {
    const box = create("div", { className });
    box.style.cssText = `position: absolute; left: 0; top: 0; box-sizing: border-box; ${style}`;
    return this.element.appendChild(box);
  }

  /**
   * @param {HTMLElement} box
   * @param {number[]} place Its left, top, width and height.
   */
  put(box, ...place) {
    const [left, top, width, height] = place.map(Math.round);
    const text = String([left, top, width, height]);
    if (this.#boxes.get(box) === text) return;
    this.#boxes.set(box, text);
    box.style.transform = `translate(${left}px, ${top}px)`;
    box.style.width = `${width}px`;
    box.style.height = `${height}px`;
  }

  /**
   * @param {{ name: string, cursor: string, touchAction: string }} look
   * @param {(point: Point) => Drag} startDrag Gets the point that was pressed.
   */
  addHandle({ name, cursor, touchAction }, startDrag) {
    const handle = this.addBox(
      `pointer-events: auto; cursor: ${cursor}; touch-action: ${touchAction}`,
      `handle ${name}`,
    );
    /** @type {Drag | null} */
    let drag = null;
    /**
     * @param {string} type
     * @param {(event: PointerEvent) => void} listener
     */
    const listen = (type, listener) => {
      handle.addEventListener(type, (event) => this.attempt(() => listener(/** @type {PointerEvent} */ (event))));
    };

    listen("pointerdown", (event) => {
      if (event.button || drag) return;
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
      this.#passToTooltips("pointerout", event);
      drag = startDrag(this.#pointOf(event));
    });
    listen("pointermove", (event) => {
      if (drag) drag.move?.(this.#pointOf(event));
      else if (event.pointerType === "mouse") this.#passToTooltips("pointermove", event);
    });
    listen("pointerout", (event) => this.#passToTooltips("pointerout", event));
    for (const type of ["pointerup", "pointercancel"]) {
      listen(type, (event) => {
        drag?.end?.(type === "pointerup" ? this.#pointOf(event) : null, event.shiftKey);
        drag = null;
      });
    }
    return handle;
  }

  /** @param {PointerEvent} event */
  #pointOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /**
   * A handle covers its mark, so Bokeh would not otherwise see the pointer there.
   * @param {string} type
   * @param {PointerEvent} event
   */
  #passToTooltips(type, event) {
    this.view.canvas_view.events_el.dispatchEvent(new PointerEvent(type, event));
  }
}

/**
 * @param {BokehModel} renderer
 * @param {string} column
 * @param {number} row
 */
function cellOf(renderer, column, row) {
  return renderer.data_source.get_column(column)?.[row];
}

/**
 * The setting for a place on a track, by interpolation in the table that Python made.
 * @param {Track} track
 * @param {number} place
 */
export function settingAt({ key, source, decimals }, place) {
  /** @type {number[]} */
  const places = source.get_column("at");
  /** @type {number[]} */
  const values = source.get_column("value");
  const first = values[0];
  const last = values[values.length - 1];
  const next = places.findIndex((stop) => stop >= place);
  let value = next < 0 ? last : first;
  if (next > 0) {
    const share = (place - places[next - 1]) / (places[next] - places[next - 1]);
    value = values[next - 1] + share * (values[next] - values[next - 1]);
  }
  const rounded = Number(decimals ? value.toFixed(decimals) : value.toPrecision(3));
  return `${key}=${clamp(rounded, Math.min(first, last), Math.max(first, last))}`;
}

/**
 * @param {HandleLayer} layer
 * @param {{ kind: string, marks: BokehModel, x: Track, y?: Track }} tag
 * @param {number} row
 * @returns {Placer}
 */
function draggableMark(layer, { kind, marks, x, y }, row) {
  const { view } = layer;
  const look = { name: kind, cursor: y ? "move" : "ew-resize", touchAction: y ? "none" : "pan-y" };
  const handle = layer.addHandle(look, (pressed) => {
    const { sx, sy } = layer.glyphOf(marks);
    const { bbox } = view.frame;
    const [dataX, dataY] = [view.frame.x_scale.s_invert, view.frame.y_scale.s_invert];
    const origin = kind === "scrubber" ? pressed : { x: sx[row], y: sy[row] };
    // A mark at the end of a bar sets the bar's length, which counts from where the bar starts.
    const zero = x.length ? dataX(origin.x) - cellOf(marks, x.length, row) : 0;

    /** @param {Point} point */
    const move = (point) => {
      const across = origin.x + point.x - pressed.x;
      const down = origin.y + point.y - pressed.y;
      const setting = settingAt(x, dataX(x.length ? across : clamp(across, bbox.left, bbox.right)) - zero);
      layer.send(y ? [settingAt(y, dataY(down)), setting] : [setting]);
    };
    const pick = cellOf(marks, "pick", row);
    if (pick) layer.send([pick]);
    if (kind === "scrubber") move(pressed);
    return { move };
  });

  return () => {
    const { sx, sy } = layer.glyphOf(marks);
    const { bbox } = view.frame;
    const left = clamp(sx[row], bbox.left, bbox.right) - HANDLE_PIXELS / 2;
    if (kind === "scrubber") layer.put(handle, 0, 0, view.bbox.width, view.bbox.height);
    else if (kind === "line") layer.put(handle, left, bbox.top, HANDLE_PIXELS, bbox.height);
    else layer.put(handle, left, sy[row] - HANDLE_PIXELS / 2, HANDLE_PIXELS, HANDLE_PIXELS);
  };
}

/**
 * @param {HandleLayer} layer
 * @param {{ marks: BokehModel, names: BokehModel, zones: [number, number, number, number, string][] }} tag
 * @param {number} row
 * @returns {Placer}
 */
function carriedWord(layer, { marks, names, zones }, row) {
  /** @param {Point} pressed */
  function startDrag(pressed) {
    const { x_scale, y_scale } = layer.view.frame;
    const boxes = zones.map(([left, right, top, bottom, category]) => ({
      left: x_scale.compute(left),
      right: x_scale.compute(right),
      top: y_scale.compute(top),
      bottom: y_scale.compute(bottom),
      category,
    }));
    /** @param {Point} point */
    const zoneAt = ({ x, y }) =>
      boxes.find((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
    /** @type {HTMLElement | undefined} The word's name, which follows the pointer. */
    let chip;
    /** @type {HTMLElement | undefined} */
    let outline;

    return {
      /** @param {Point} point */
      move(point) {
        if (!chip && Math.hypot(point.x - pressed.x, point.y - pressed.y) < PIXELS_BEFORE_A_DRAG) return;
        outline ??= layer.addBox(ZONE_STYLE);
        chip ??= layer.addBox(CHIP_STYLE, "carried");
        chip.textContent = cellOf(marks, "label", row);
        chip.style.transform = `translate(calc(${point.x}px - 50%), ${point.y - 34}px)`;
        const zone = zoneAt(point);
        outline.hidden = !zone;
        if (zone) layer.put(outline, zone.left, zone.top, zone.right - zone.left, zone.bottom - zone.top);
      },
      /**
       * @param {Point | null} point
       * @param {boolean} withShift
       */
      end(point, withShift) {
        chip?.remove();
        outline?.remove();
        if (!point) return;
        const pick = cellOf(marks, "pick", row);
        const zone = chip && zoneAt(point);
        const command = withShift ? "second_category" : "category";
        layer.send(zone ? [pick, `${command}=${zone.category}`] : [pick]);
      },
    };
  }

  // Names cover much of a phone's screen, so a finger on a name may still scroll.
  const name = layer.addHandle({ name: "name", cursor: "grab", touchAction: "auto" }, startDrag);
  const dot = layer.addHandle({ name: "word", cursor: "grab", touchAction: "none" }, startDrag);
  return () => {
    const { sx, sy } = layer.glyphOf(names);
    const { left, top, width, height } = labelBox(layer.glyphOf(names), row);
    layer.put(name, left, top, width, height);
    layer.put(dot, sx[row] - HANDLE_PIXELS / 2, sy[row] - HANDLE_PIXELS / 2, HANDLE_PIXELS, HANDLE_PIXELS);
  };
}

/**
 * @param {HandleLayer} layer
 * @param {{ axis: BokehModel, side: string, at: number[], picks: string[] }} tag
 * @returns {Placer}
 */
function axisNames(layer, { axis, side, at, picks }) {
  const { view } = layer;
  const isLeft = side === "left";
  const handle = layer.addHandle({ name: "names", cursor: "pointer", touchAction: "auto" }, () => ({
    end(point) {
      if (!point) return;
      const scale = isLeft ? view.frame.y_scale : view.frame.x_scale;
      const clicked = isLeft ? point.y : point.x;
      const pixels = at.map((place) => scale.compute(place));
      const index = nearestIndex(pixels, clicked);
      if (picks[index] && Math.abs(pixels[index] - clicked) < HANDLE_PIXELS) layer.send([picks[index]]);
    },
  }));
  return () => {
    const { left, top, bottom, width, height } = view.frame.bbox;
    if (handle.hidden === axis.visible) handle.hidden = !axis.visible;
    if (isLeft) layer.put(handle, 0, top, left, height);
    else layer.put(handle, left, bottom, width, view.bbox.height - bottom);
  };
}
