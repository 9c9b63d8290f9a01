// Puts new HTML on the page without disturbing the reader.

import { all } from "../dom.js";
import { refillForms } from "./memory.js";

/**
 * @param {HTMLElement} element
 * @param {string} html Its new contents.
 */
export function replaceContents(element, html) {
  if ("inPlace" in element.dataset) {
    copyChildren(element, document.createRange().createContextualFragment(html));
  } else {
    keepReadersPlace(() => {
      element.innerHTML = html;
    });
  }
}

/**
 * Make an element's children equal to another's, reusing the nodes. Progress changes often, and a button that is
 * replaced between its press and its release would lose the click.
 * @param {Node} target
 * @param {Node} model
 */
function copyChildren(target, model) {
  const children = [...model.childNodes];
  while (target.childNodes.length > children.length) target.lastChild?.remove();
  for (const [index, child] of children.entries()) {
    const own = target.childNodes[index];
    if (!own) {
      target.appendChild(child);
    } else if (own.nodeName !== child.nodeName) {
      own.replaceWith(child);
    } else if (own instanceof Element && child instanceof Element) {
      for (const name of own.getAttributeNames()) if (!child.hasAttribute(name)) own.removeAttribute(name);
      for (const { name, value } of child.attributes) own.setAttribute(name, value);
      copyChildren(own, child);
    } else if (own.nodeValue !== child.nodeValue) {
      own.nodeValue = child.nodeValue;
    }
  }
}

/**
 * Replace some HTML, and keep the focus, what was entered, and what is at the top of the screen.
 * @param {() => void} replace
 */
export function keepReadersPlace(replace) {
  const focused = /** @type {HTMLInputElement} */ (document.activeElement ?? document.body);
  const { value, selectionStart, selectionEnd } = focused;
  const wasEditing = "editing" in focused.dataset;
  const landmarks = scrollY ? landmarksOnScreen(focused) : [];

  replace();
  refillForms();

  for (const { id, top } of landmarks) {
    const element = document.getElementById(id);
    if (!element) continue;
    scrollBy(0, element.getBoundingClientRect().top - top);
    break;
  }
  const successor = /** @type {HTMLInputElement | null} */ (focused.id ? document.getElementById(focused.id) : null);
  if (!successor || successor === focused) return;
  successor.focus({ preventScroll: true });
  if (successor.closest("[data-scrolls]")) successor.scrollIntoView({ block: "nearest" });
  if (wasEditing) {
    successor.dataset.editing = "";
    successor.value = value;
  }
  if (wasEditing || successor.matches("textarea")) successor.setSelectionRange(selectionStart, selectionEnd);
}

/**
 * Elements by which to find the reader's place again. The bar is left out, because it stays at the top anyway.
 * @param {HTMLElement} focused
 */
function landmarksOnScreen(focused) {
  return [focused, ...all("main > [id], figure")]
    .filter((element) => element.id && !element.closest(".bar"))
    .map((element) => ({ id: element.id, top: element.getBoundingClientRect().top }))
    .filter(({ top }) => top > 0 && top < innerHeight);
}
