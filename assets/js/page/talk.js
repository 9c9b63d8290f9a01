// Turns the steps of a talk. The step's text is shown at once, and the key "step" then brings its figures.

import { all, create, find, get, on, setText } from "../dom.js";
import { clamp } from "../numbers.js";
import { expectGlides, glideTo, stopGliding } from "./glide.js";
import { stopSweeps } from "./playback.js";
import { setKey } from "./requests.js";
import { fitToFrame } from "./stage.js";
import { page } from "./state.js";

/** @import { Request } from "../protocol.js" */
/** @typedef {{ number: string, heading: string, is_title: boolean, sentence: string, text: string[] }} TalkStep */

/** @type {Record<string, number>} How many steps each key goes on. */
const TURNS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };

/** @type {TalkStep[]} Empty unless a talk is on show. */
let steps = [];
let place = 0;

export function listenToTalk() {
  on("click", "[data-turn]", (button) => turnTo(place + Number(button.dataset.turn)));
  on("click", "#full-screen", toggleFullScreen);
  on("keydown", "*", (element, { key, ctrlKey, metaKey, altKey }) => {
    const isTyping = element.matches("input[type=text], select");
    if (steps.length && key.toLowerCase() === "f" && !(isTyping || ctrlKey || metaKey || altKey)) toggleFullScreen();
  });
  on("input", ".bar", stopGliding);
  on("pointerdown", ".plot", stopGliding);
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

export function isTalking() {
  return steps.length > 0;
}

/**
 * @param {KeyboardEvent} event
 * @param {boolean} isInDeck A deck keeps Home and End, and gets the other keys at either end of the talk.
 * @returns {boolean} Whether the key has turned to another step.
 */
export function turnByKey({ key, shiftKey }, isInDeck) {
  /** @type {Record<string, number>} */
  const jumps = isInDeck ? {} : { Home: -steps.length, End: steps.length };
  const turn = key === " " && shiftKey ? -1 : ({ ...TURNS, ...jumps }[key] ?? 0);
  const wanted = clamp(place + turn, 0, steps.length - 1);
  if (!steps.length || wanted === place) return false;
  turnTo(wanted);
  return true;
}

/** @param {number} index */
function turnTo(index) {
  if (!steps[index]) return;
  place = index;
  stopSweeps();
  showText();
  glideTo(steps[index].number);
  setKey("step", steps[index].number);
}

/** Take charge of new HTML. */
export function adoptTalk() {
  stopGliding();
  steps = JSON.parse(find("#talk-steps")?.textContent ?? "[]");
  followState();
}

/**
 * Call this after a reply.
 * @param {Request} request
 * @param {string} stepBefore
 */
export function reviewTalk({ set = [] }, stepBefore) {
  if (page.values.step !== stepBefore || set.some(([key]) => key === "step")) followState();
}

/** Steps that have been asked for since the last reply come first. */
function followState() {
  if (!steps.length) return;
  const waiting = page.changes.findLast(([key]) => key === "step")?.[1];
  place = Math.max(
    0,
    steps.findIndex(({ number }) => number === (waiting ?? page.values.step)),
  );
  showText();
  if (waiting === undefined) expectGlides();
}

function showText() {
  const { heading, is_title: isTitle, sentence, text } = steps[place];
  const room = find(".stage")?.offsetHeight;
  get("main").classList.toggle("title-slide", isTitle);
  setText(get("#slide-heading"), heading);
  setText(get("#slide-sentence"), sentence);
  const lines = text.map((line) => create("p", { textContent: line, className: line.startsWith("• ") ? "item" : "" }));
  get("#slide-text").replaceChildren(...lines);
  setText(get("#step-again"), `${place + 1} / ${steps.length}`);
  for (const button of all("[data-turn]")) button.ariaDisabled = String(!steps[place + Number(button.dataset.turn)]);
  if (find(".stage")?.offsetHeight !== room) fitToFrame();
}
