// A figure on a slide must not swallow the clicker. Its keys are passed on to the deck, which reveal.js takes as
// messages. Any deck then gets the keyboard back, so that nothing more reaches a slide that has been left.
// A talk takes the keyboard when its slide starts, and passes on only the keys that would lead beyond its ends.

import { on } from "../dom.js";
import { stopSweeps } from "./playback.js";
import { isEmbedded } from "./state.js";
import { isTalking, turnByKey } from "./talk.js";

/** @type {Record<string, number>} The codes that reveal.js's `triggerKey` takes. */
const KEY_CODES = {
  " ": 32,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  b: 66,
  ".": 190,
};
/** @type {Record<string, string>} `triggerKey` cannot hold Shift, so these go as the key that does the same. */
const SAME_AS_SHIFTED = { " ": "PageUp", ArrowLeft: "Home", ArrowRight: "End" };

let slideHasBeenLeft = false;
let focusCameFromPointer = false;

function isInDeck() {
  return parent !== window && isEmbedded();
}

function giveKeyboardToDeck() {
  stopSweeps();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  parent.focus();
}

/**
 * Some clickers send arrows or a space. So a control keeps those only if the keyboard has led to it, or if it is a
 * box for text. Page Up and Page Down always go to the deck.
 * @param {KeyboardEvent} event
 */
function belongsToDeck({ key, target }) {
  const users = ["input[type=text]", "textarea", "dialog *"];
  if (!focusCameFromPointer) users.push("input", "select", ...(key === " " ? ["button", "summary"] : []));
  const isInUse = target instanceof Element && target.matches(users.join());
  return key in KEY_CODES && (key.startsWith("Page") || !isInUse);
}

/** @param {KeyboardEvent} event */
function passKeyToDeck(event) {
  if (event.key === "Tab") focusCameFromPointer = false;
  if (!(isInDeck() || isTalking()) || event.metaKey || event.ctrlKey || event.altKey) return;
  if (!slideHasBeenLeft && !belongsToDeck(event)) return;
  event.preventDefault();
  event.stopPropagation();
  if ((!slideHasBeenLeft && turnByKey(event, isInDeck())) || !isInDeck()) return;
  const code = KEY_CODES[event.shiftKey ? SAME_AS_SHIFTED[event.key] : event.key];
  if (code) parent.postMessage(JSON.stringify({ method: "triggerKey", args: [code] }), "*");
  giveKeyboardToDeck();
}

export function listenToDeck() {
  addEventListener("keydown", passKeyToDeck, true);
  const notePointer = () => {
    slideHasBeenLeft = false;
    focusCameFromPointer = true;
  };
  addEventListener("pointerdown", notePointer, true);

  addEventListener("message", ({ source, data }) => {
    if (source !== parent || !isInDeck() || !["slide:start", "slide:stop"].includes(data)) return;
    slideHasBeenLeft = data === "slide:stop";
    if (!slideHasBeenLeft && isTalking()) focus();
    if (!slideHasBeenLeft) return;
    if (document.hasFocus()) giveKeyboardToDeck();
    else stopSweeps();
  });

  on("change", "input[type=text]", (box) => isInDeck() && !box.closest("dialog") && box.blur());
}
