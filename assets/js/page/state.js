// What the page knows at this moment. The other modules share this one object.

import { ConnectionLost } from "../protocol.js";

/** @import { FigureView } from "../plot/figure.js" */
/** @import { Action, Held, KeyRule, Setting, Transport, Values } from "../protocol.js" */

export const page = {
  /** @type {Transport} */
  transport: { send: () => Promise.reject(new ConnectionLost()) },
  /** @type {Record<string, KeyRule>} What app/state/keys/ declares of each key. */
  keys: {},
  /** @type {Values} The page that has each id that a link's fragment may name. */
  places: {},
  /** Whether figures are painted with plot/repaint.js. */
  shortCut: true,

  // From the latest reply. app/server/protocol.py explains these.
  /** @type {Values} */
  values: {},
  /** @type {Values} */
  shown: {},
  /** @type {string | undefined} */
  query: undefined,
  /** @type {string | undefined} */
  privateQuery: undefined,
  pollAfter: 0,
  /** @type {Held | null} */
  held: null,

  /** @type {Map<number, FigureView>} */
  figures: new Map(),
  /** Counts the requests that may have changed the state. A figure with a lower count is out of date. */
  changeCount: 0,
  /** @type {Setting[]} Changes that have not been sent yet, oldest first. */
  changes: [],
  /** @type {Action[]} Buttons and forms that have not been sent yet. */
  actions: [],
  /** @type {Values} The value that each looping player has reached. The state hears of it only at a pause. */
  playing: {},
  /** While the figures glide to a talk's step, the time at which they will arrive. Otherwise 0. */
  glidesUntil: 0,
};

/** Whether the page shows figures alone, as on a slide. */
export function isEmbedded() {
  return document.documentElement.classList.contains("embed");
}

/** @param {string} key */
export function visibleFiguresFollowing(key) {
  return [...page.figures.values()].filter((figure) => figure.visible && figure.follows.includes(key));
}
