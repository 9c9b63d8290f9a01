// The tooltip of a symbol in a formula. Its meaning comes with the HTML, from app/pages/symbols.py. Its present
// value is asked for each time, because the browser computes nothing.

import { find, get, on, setText } from "../dom.js";
import { clamp } from "../numbers.js";
import { sendAction } from "./requests.js";
import { page } from "./state.js";

/** @import { Action } from "../protocol.js" */

const GAP = 6; // pixels between the symbol and its tooltip, and between the tooltip and the window's edge

/** @type {HTMLElement | null} */
let explained = null;
/** The state for which the value was last asked. */
let askedAt = "";

export function listenToSymbols() {
  on("pointerover", "*", (element, { pointerType }) => {
    // A finger explains a symbol by a tap, so that scrolling over one does not.
    if (pointerType !== "touch" && !element.closest("#symbol-tip")) explain(element.closest("[data-symbol]"));
  });
  for (const type of /** @type {const} */ (["click", "focusin"])) {
    on(type, "*", (element) => explain(element.closest("[data-symbol]")));
  }
  on("keydown", "*", (_, { key }) => {
    if (key === "Escape") explain(null);
  });
  addEventListener("resize", () => explain(null));
}

/** @param {HTMLElement | null} symbol With none, the tooltip closes. */
function explain(symbol) {
  const tip = find("#symbol-tip");
  if (!tip || symbol === explained) return;
  explained?.removeAttribute("aria-describedby");
  explained = symbol;
  tip.hidden = !symbol;
  if (!symbol) return;
  symbol.setAttribute("aria-describedby", tip.id);
  setText(get("#symbol-meaning"), symbol.dataset.meaning ?? "");
  setText(get("#symbol-value"), "");
  const { left, width, bottom } = symbol.getBoundingClientRect();
  const mostLeft = document.documentElement.clientWidth - tip.offsetWidth - GAP;
  tip.style.left = `${scrollX + clamp(left + (width - tip.offsetWidth) / 2, GAP, mostLeft)}px`;
  tip.style.top = `${scrollY + bottom + GAP}px`;
  askForValue();
}

function askForValue() {
  if (!explained || !("hasValue" in explained.dataset)) return;
  askedAt = JSON.stringify(page.values);
  page.actions = page.actions.filter((action) => !action.name.startsWith("symbol."));
  sendAction({ name: `symbol.${explained.dataset.symbol}`, automatic: true });
}

/**
 * After each reply, keep the tooltip true. The pointer may have moved on, or the state may have changed.
 * @param {Action | undefined} answered
 */
export function reviewSymbol(answered) {
  if (!explained?.isConnected) {
    explain(null);
  } else if (answered?.name.startsWith("symbol.") && answered.name !== `symbol.${explained.dataset.symbol}`) {
    setText(get("#symbol-value"), "");
  } else if (askedAt !== JSON.stringify(page.values)) {
    askForValue();
  }
}
