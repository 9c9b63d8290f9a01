// The native controls. They send text to the state, and show the text that comes back.
//
//   data-key    on an input or a select: the key that it sets
//   data-many   on a group of checkboxes: the key that lists the ticked ones
//   data-set    on a button: the settings that it applies, as a query
//   data-count  on a button: the key to which it adds 1, up to its data-most

import { all, find, on, setPressed, setText } from "../dom.js";
import { nearestIndex } from "../numbers.js";
import { columnsOf } from "../plot/columns.js";
import { firstQuery } from "./address.js";
import { trackMotion } from "./frame-cache.js";
import { stopSweeps, takeOverFromPlayer } from "./playback.js";
import { sendNextRequest, setKey, setKeys } from "./requests.js";
import { slideToStop, slideToValues, stopsOf } from "./sliders.js";
import { isEmbedded, page } from "./state.js";

/** @import { Setting } from "../protocol.js" */

const LONGEST_NUMBER_IN_A_BOX = 8; // characters
/** @type {WeakMap<HTMLInputElement, string>} Where each slider was last put to show the state. */
const placedAt = new WeakMap();
/** @type {Map<string, number>} How far a key has been counted, so that quick clicks add up before any reply. */
const countedTo = new Map();
/** @type {string | null} While the reader steps through the "move to" list by keyboard, the moves before that. */
let movesBeforeStepping = null;

export function listenToControls() {
  on("input", "input[data-key]", (input) => {
    takeOverFromPlayer(input.dataset.key);
    if (input.type === "range") slideToStop(input.dataset.key, stopsOf(input), input.valueAsNumber);
  });
  on("input", "input[type=text]", (input) => input.toggleAttribute("data-editing", true));
  for (const type of /** @type {const} */ (["change", "focusout"])) {
    on(type, "[data-editing]", (input) => input.removeAttribute("data-editing"));
  }
  // A pointer over a slider, or the focus in it, is a sign that it is about to move.
  for (const type of /** @type {const} */ (["pointerover", "focusin"])) {
    on(type, "input[type=range][data-key]", (slider) => {
      trackMotion(slider.dataset.key, stopsOf(slider), slider.valueAsNumber);
      sendNextRequest();
    });
  }

  on("change", "[data-key]", (input) => {
    const { key } = input.dataset;
    if (key === "category") moveWord(input.value);
    else if (input.type === "checkbox") setKey(key, input.checked ? "1" : "0");
    else if (input.type !== "range") setKey(key, input.value);
  });
  on("change", "[data-many]", (group) => {
    const ticked = /** @type {HTMLInputElement[]} */ (all(":checked", group));
    setKey(group.dataset.many, ticked.map((box) => box.value).join(","));
  });
  on("pointerdown", "*", () => {
    movesBeforeStepping = null;
  });
  on("keydown", "*", (element, { key }) => {
    if (element.dataset.key !== "category" || key === "Enter" || key === "Tab") movesBeforeStepping = null;
  });

  on("click", "[data-set]", (button, event) => {
    const opensElsewhere = button.href && (event.ctrlKey || event.metaKey || event.shiftKey);
    if (opensElsewhere || !button.dataset.set) return;
    event.preventDefault();
    stopSweeps();
    for (const [key, text] of new URLSearchParams(button.dataset.set)) {
      if (countedTo.has(key)) countedTo.set(key, Number(text));
    }
    if (button.id === "reset" && isEmbedded()) setKey("reopen", firstQuery());
    else setKeys(new URLSearchParams(button.dataset.set));
  });
  on("click", "[data-count]", (button) => {
    const { count: key, most } = button.dataset;
    const value = Number(countedTo.get(key) ?? page.values[key]);
    if (value >= Number(most)) return;
    countedTo.set(key, value + 1);
    setKey(key, String(value + 1));
  });
  on("click", "#pin", () => setKey("pin", page.values.pin ? "" : "now"));
  on("toggle", "details[open]", () => showValues());

  // app/pages/figure_encoding.py has Bokeh send this event when a mark is clicked.
  addEventListener("trajlift-pick", (event) => {
    const source = /** @type {CustomEvent} */ (event).detail;
    applyFromMark(columnsOf(source).pick[source.inspected.indices[0]]?.split("\n") ?? []);
  });
}

/**
 * Each arrow key in a closed list chooses another category. Together they make one move, which one Undo takes back.
 * @param {string} category
 */
function moveWord(category) {
  if (movesBeforeStepping === null) {
    movesBeforeStepping = page.values.moved;
    setKey("category", category);
  } else {
    setKeys([
      ["moved", movesBeforeStepping],
      ["category", category],
    ]);
  }
}

/** @param {string[]} texts The settings of a mark that was clicked or dragged, each "key=value". */
export function applyFromMark(texts) {
  /** @type {Setting[]} */
  const settings = texts.filter(Boolean).map((text) => {
    const equals = text.indexOf("=");
    return [text.slice(0, equals), text.slice(equals + 1)];
  });
  if (!settings.length) return;
  for (const [key] of settings) takeOverFromPlayer(key);
  if (settings.every(([key]) => page.keys[key]?.has_slider)) slideToValues(settings);
  else setKeys(settings);
}

/**
 * Make the controls show the state. A control that the reader has changed again since is left alone.
 * @param {object} [options]
 * @param {boolean} [options.onScreenOnly] While values are changing, sliders off screen can wait.
 * @param {string[]} [options.keys] The only keys whose controls may be out of date, if that is known.
 */
export function showValues({ onScreenOnly = false, keys } = {}) {
  if (keys?.length === 0) return;
  const unsent = new Set(page.changes.map(([key]) => key));
  const inputs = all(keys ? keys.map((key) => `[data-key="${key}"]`).join() : "[data-key]");
  for (const input of /** @type {HTMLInputElement[]} */ (inputs)) {
    const key = input.dataset.key ?? "";
    if (onScreenOnly && input.closest(".away .slider, details:not([open]) .slider")) continue;
    if ("editing" in input.dataset || key in page.playing) continue;
    if (!unsent.has(key) || input.type === "text") showValue(input, page.shown[key] ?? page.values[key]);
  }
  for (const button of all("[data-set][aria-pressed]")) {
    const settings = [...new URLSearchParams(button.dataset.set)];
    const isInForce = settings.every(([key, value]) => page.values[key] === value);
    setPressed(button, isInForce);
  }
  if (keys?.every((key) => page.keys[key]?.has_slider)) return;
  for (const group of all("[data-many]")) {
    const key = group.dataset.many ?? "";
    if (unsent.has(key)) continue;
    const ticked = page.values[key].split(",");
    for (const box of /** @type {HTMLInputElement[]} */ (all("input", group))) box.checked = ticked.includes(box.value);
  }
  for (const button of all("[data-count]")) {
    const key = button.dataset.count ?? "";
    if (!unsent.has(key)) countedTo.delete(key);
    button.ariaDisabled = String(page.values[key] === button.dataset.most); // a disabled button would lose the focus
  }
  setPressed(find("#pin"), Boolean(page.values.pin));
  setText(find("#pinned"), page.shown.pin);
  for (const name of all("[data-chosen-word]")) {
    setText(name, find("select[data-key=word] option:checked")?.textContent ?? "");
  }
}

/**
 * @param {HTMLInputElement} input Or a select.
 * @param {string} text
 */
function showValue(input, text) {
  if (input.type === "checkbox") {
    input.checked = text === "1";
  } else if (input.type === "range") {
    const spoken = text || "?";
    if (input.getAttribute("aria-valuetext") === spoken && placedAt.get(input) === input.value) return;
    input.valueAsNumber = nearestIndex(stopsOf(input), Number(text));
    input.setAttribute("aria-valuetext", spoken);
    placedAt.set(input, input.value);
  } else {
    const isLongNumber = input.inputMode === "decimal" && text.length > LONGEST_NUMBER_IN_A_BOX;
    const brief = isLongNumber ? String(Number(Number(text).toPrecision(3))) : text;
    if (input.value !== brief) input.value = brief;
  }
}
