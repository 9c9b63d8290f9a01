// The bar of controls at the top of the explainer. A control joins it when the reader reaches the section that
// explains that control, and is dimmed while it moves no figure on screen.
//
//   data-for      on a part of the bar: the key that it sets
//   data-taught   on a part of the bar: its name in `data-teaches`
//   data-teaches  on a section of prose: the controls that it explains

import { all, find, on } from "../dom.js";
import { isEmbedded, page } from "./state.js";

// A section counts as reached once it is above the lowest quarter of the window, however far above.
const REACHED = "10000000px 0px -25% 0px";

/** @type {Set<string>} The controls that have joined the bar. They stay, whatever new HTML comes. */
const arrived = new Set();
/** @type {IntersectionObserver} */
let observer;
/** @type {ResizeObserver} */
let sizeObserver;

export function listenToBar() {
  /** @param {IntersectionObserverEntry[]} entries */
  const onReached = (entries) => {
    const reached = entries.filter((entry) => entry.isIntersecting);
    bringIn(reached.flatMap(({ target }) => taughtIn(target)));
  };
  observer = new IntersectionObserver(onReached, { root: document, rootMargin: REACHED });
  sizeObserver = new ResizeObserver(reserveRoom);
  // A control that has yet to arrive can still be reached by the Tab key, and then shows itself.
  on("focusin", "[data-taught]", (part) => bringIn([part.dataset.taught]));
}

/** Take charge of the bar in new HTML. */
export function adoptBar() {
  observer.disconnect();
  sizeObserver.disconnect();
  for (const bar of all(".bar")) sizeObserver.observe(bar);
  for (const section of all("[data-teaches]")) observer.observe(section);
  bringIn([]);
}

/** @param {Element} section */
function taughtIn(section) {
  return section.getAttribute("data-teaches")?.split(" ") ?? [];
}

/** @param {string[]} names */
function bringIn(names) {
  for (const name of names) arrived.add(name);
  reserveRoom();
}

/**
 * Show the controls that have arrived. The bar always takes up the room of all its controls, so that the page does
 * not jump when one does.
 */
function reserveRoom() {
  const bar = find(".bar");
  if (!bar || !find(".untaught", bar)) return;
  /** @param {HTMLElement} part */
  const hasArrived = (part) => arrived.has(part.dataset.taught ?? "");
  const room = heightWith(bar, () => true) - heightWith(bar, hasArrived);
  for (const part of all(".untaught", bar).filter(hasArrived)) part.classList.remove("untaught");
  bar.style.marginBottom = room ? `${room}px` : "";
}

/**
 * The bar's height if some more of its controls were shown. This measures a copy, because the browser would scroll
 * to make up for each change of the bar itself.
 * @param {HTMLElement} bar
 * @param {(part: HTMLElement) => boolean} isShown
 */
function heightWith(bar, isShown) {
  const copy = /** @type {HTMLElement} */ (bar.cloneNode(true));
  for (const part of all(".untaught", copy).filter(isShown)) part.classList.remove("untaught");
  copy.style.cssText = `position: fixed; visibility: hidden; width: ${bar.offsetWidth}px`;
  bar.parentElement?.append(copy);
  const height = copy.offsetHeight;
  copy.remove();
  return height;
}

/** Call this when other figures have come on screen. */
export function dimIdleControls() {
  if (isEmbedded()) return;
  const figures = [...page.figures.values()].filter((figure) => figure.visible);
  const followed = new Set(figures.flatMap((figure) => figure.follows));
  if (figures.some((figure) => "ghosts" in figure.element.dataset)) followed.add("pin");
  for (const part of all(".bar [data-for]")) {
    const keys = [part.dataset.for, part.dataset.taught];
    part.classList.toggle("idle", !keys.some((key) => followed.has(key ?? "")));
  }
}
