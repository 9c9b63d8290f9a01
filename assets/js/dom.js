// Short forms of the DOM calls that every module makes.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T[]}
 */
export function all(selector, root = document) {
  return /** @type {T[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * The first match, if there is one.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T | null}
 */
export function find(selector, root = document) {
  return root.querySelector(selector);
}

/**
 * The first match of a selector that the templates always provide.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function get(selector, root = document) {
  const element = root.querySelector(selector);
  if (!element) throw new Error(`The page has no ${selector}.`);
  return /** @type {T} */ (element);
}

/**
 * Listen for an event on every element that matches a selector, including those that are added later.
 * @template {keyof HTMLElementEventMap} Type
 * @param {Type} type
 * @param {string} selector
 * @param {(element: any, event: HTMLElementEventMap[Type]) => void} listener
 * @param {EventTarget} [root]
 */
export function on(type, selector, listener, root = document) {
  const doesNotBubble = type === "toggle" || type === "cancel";
  /** @param {any} event */
  const dispatch = (event) => {
    const element = event.target.closest?.(selector);
    if (element) listener(element, event);
  };
  root.addEventListener(type, dispatch, doesNotBubble);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function create(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * Writing the same text again would still make the browser lay out the page.
 * @param {Element | null} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

/**
 * @param {Element | null} button
 * @param {boolean} pressed
 */
export function setPressed(button, pressed) {
  if (button && button.getAttribute("aria-pressed") !== String(pressed)) {
    button.setAttribute("aria-pressed", String(pressed));
  }
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
