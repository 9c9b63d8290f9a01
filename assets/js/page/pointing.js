// Pointing at a mark, or at an element with `data-subject`, picks its subject out in every figure on screen. A click
// keeps it, as the key "highlight". Neither waits for a reply.

import { find, get, on, setText } from "../dom.js";
import { showHighlight, subjectAt } from "../plot/highlight.js";
import { Highlight } from "../plot/subjects.js";
import { setKey } from "./requests.js";
import { page } from "./state.js";

/** @import { SubjectTable } from "../plot/subjects.js" */

const REST = 120; // milliseconds. A pointer that is only passing picks out nothing.
const LONGEST_CLICK = 5; // pixels between press and release

/** @type {SubjectTable} */
let table;
/** @type {number | undefined} */
let pointed;
let keptName = "";
let timer = 0;

export function listenToPointing() {
  let pressed = { clientX: 0, clientY: 0 };
  addEventListener("pointermove", (event) => {
    clearTimeout(timer);
    if (event.pointerType !== "mouse" || event.buttons) return;
    const path = event.composedPath();
    timer = setTimeout(() => point(subjectUnder(event, path)?.subject), REST);
  });
  for (const type of ["pointerdown", "wheel", "keydown"]) addEventListener(type, () => point(undefined), true);
  document.documentElement.addEventListener("pointerleave", () => point(undefined));
  on("pointerdown", ".plot", (_, event) => {
    pressed = event;
  });
  on("click", ".plot", (_, event) => {
    const path = event.composedPath();
    const distance = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
    if (distance > LONGEST_CLICK || isOnKnob(path)) return;
    const found = subjectUnder(event, path);
    // Elsewhere a click on a word only chooses it, so that its heat can be seen on the other words.
    if (found?.isClickable && page.values.page !== "explore") return;
    const name = found ? table.names[found.subject] : "";
    keep(name === keptName ? "" : name);
  });
}

/** @param {number} subject */
export function keepSubject(subject) {
  keep(table.names[subject]);
}

/** Gives whether there was a highlight to clear. */
export function clearHighlight() {
  const hadOne = keptName !== "";
  keep("");
  return hadOne;
}

/** @param {EventTarget[]} path */
function isOnKnob(path) {
  return path[0] instanceof Element && path[0].matches(".handle:is(.knob, .line, .scrubber)");
}

/**
 * @param {MouseEvent} event
 * @param {EventTarget[]} path Its composed path, which the browser forgets after the event.
 */
function subjectUnder(event, path) {
  const element = path[0] instanceof Element ? path[0].closest("[data-subject]") : null;
  if (element) return { subject: Number(element.getAttribute("data-subject")), isClickable: true };
  const view = [...page.figures.values()].flatMap(({ views }) => views).find(({ el }) => path.includes(el));
  return view && !isOnKnob(path) ? subjectAt(view, event) : undefined;
}

/** @param {number | undefined} subject */
function point(subject) {
  clearTimeout(timer);
  if (subject === pointed) return;
  pointed = subject;
  show();
}

/** @param {string} name */
function keep(name) {
  if (name === keptName) return;
  keptName = name;
  show();
  setKey("highlight", name);
}

/** Take charge of new HTML, which may be about other words. */
export function adoptSubjects() {
  table = JSON.parse(get("#subjects").textContent ?? "");
  pointed = undefined;
}

/** Call this after a reply, which may have changed the key or drawn a figure. */
export function reviewHighlight() {
  keptName = page.changes.findLast(([key]) => key === "highlight")?.[1] ?? page.values.highlight;
  show();
}

/** What a picture needs. */
export function keptHighlight() {
  return keptName ? { table, name: keptName } : null;
}

function show() {
  const kept = Highlight.of(keptHighlight());
  const onScreen = pointed === undefined ? kept : new Highlight(table, pointed);
  for (const figure of page.figures.values()) {
    for (const view of figure.mounted ? figure.views : []) showHighlight(view, figure.visible ? onScreen : kept);
  }
  const chip = get("#highlighted");
  if (chip.hidden !== !kept) chip.hidden = !kept;
  if (kept) setText(find("b", chip), table.labels[kept.subject] ?? keptName);
}
