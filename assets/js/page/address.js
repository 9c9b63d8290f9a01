// The address holds the state. Back and Forward move between pages and places, and undo no setting.

import { saveMemory } from "./memory.js";
import { setKey } from "./requests.js";
import { isEmbedded, page } from "./state.js";

const WRITE_AFTER = 150; // milliseconds. Browsers limit how often the address may change, so it waits for a rest.

/** @type {Record<string, number>} How far down each page was when the reader left it. */
const scrollPositions = {};
/** The link with which the page was first opened. It outlives a reload, by which time the address has moved on. */
let openingQuery = "";
/** @type {"history" | "fragment" | null} Why another page has been asked for, unless a button did so. */
let reasonForTurning = null;
/** @type {string | undefined} */
let lastQuery;
let timer = 0;

/** What Reset returns to on a slide. */
export function firstQuery() {
  return openingQuery;
}

export function listenToAddress() {
  openingQuery = history.state?.opened ?? page.privateQuery ?? location.search.slice(1);
  addEventListener("hashchange", followFragment);
  addEventListener("popstate", () => {
    if (page.query === undefined) return;
    const wanted = pageInAddress();
    const shown = page.values.page ?? wanted;
    if (reasonForTurning === "history" || wanted !== shown) setKey("page", wanted);
    reasonForTurning = wanted === shown ? null : "history";
    writeAddress();
  });
}

function pageInAddress() {
  return new URLSearchParams(location.search).get("page") ?? "explainer";
}

export function updateAddressSoon() {
  const query = page.privateQuery ?? page.query;
  if (page.query === undefined || location.protocol === "about:" || query === lastQuery) return;
  lastQuery = query;
  clearTimeout(timer);
  timer = setTimeout(writeAddress, WRITE_AFTER);
}

function writeAddress() {
  if (reasonForTurning === "history") return;
  history.replaceState({ opened: openingQuery }, "", `?${page.query}${location.hash}`);
  saveMemory();
}

/** @param {string} name The page that is about to be replaced by another. */
export function leavePage(name) {
  scrollPositions[name] = scrollY;
  if (reasonForTurning !== "fragment" && pageInAddress() !== page.values.page) {
    history.pushState(null, "", `?${page.query}`);
  }
}

/** @param {string} left The page that was on show. A talk returns the reader to their place, as Back does. */
export function enterPage(left) {
  scrollTo(0, reasonForTurning === "history" || left === "talk" ? (scrollPositions[page.values.page] ?? 0) : 0);
  if (reasonForTurning === "fragment") showPlaceInAddress();
  reasonForTurning = null;
}

/** The place may be folded away, as the cards of "Your data" are. */
function showPlaceInAddress() {
  const place = document.getElementById(location.hash.slice(1));
  place?.parentElement?.closest("details")?.setAttribute("open", "");
  place?.scrollIntoView();
}

/** A fragment may name a place on another page, as "#own" does. */
export function followFragment() {
  const id = location.hash.slice(1);
  if (document.getElementById(id)?.closest("details:not([open])")) showPlaceInAddress();
  if (!Object.hasOwn(page.places, id) || document.getElementById(id)) return;
  if (reasonForTurning === "history" || isEmbedded() || page.places[id] === page.values.page) return;
  reasonForTurning = "fragment";
  setKey("page", page.places[id]);
}
