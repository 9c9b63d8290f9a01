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

/** @param {HTMLElement} element */
export function bringInTaughtAbove(element) {
  const above = all("[data-teaches]").filter(
    (section) => section.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  bringIn(above.flatMap(taughtIn));
}

/** @param {Element} section */
function taughtIn(section) {
  return section.getAttribute("data-teaches")?.split(" ") ?? [];
}

/** @param {string[]} names */
function bringIn(names) {
  for (const name of names) arrived.add(name);
  for (const part of all(".bar .untaught")) part.classList.toggle("untaught", !arrived.has(part.dataset.taught ?? ""));
  reserveRoom();
}

/** The bar always takes up the room of all its controls, so that the page does not jump when one arrives. */
function reserveRoom() {
  const bar = find(".bar");
  if (!bar) return;
  const waiting = all(".bar .untaught");
  bar.style.marginBottom = "";
  if (!waiting.length) return;
  for (const part of waiting) part.classList.remove("untaught");
  const fullHeight = bar.offsetHeight;
  for (const part of waiting) part.classList.add("untaught");
  bar.style.marginBottom = `${fullHeight - bar.offsetHeight}px`;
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
