// The request loop. One request is under way at a time. It has the newest values, and asks for the figures on
// screen. The other figures catch up when they scroll into view, or one by one when nothing is moving.

import { ConnectionLost } from "../protocol.js";
import { framesToFetch, recordRoundTrip } from "./frame-cache.js";
import { page, visibleFiguresFollowing } from "./state.js";
import { nextPiece } from "./uploads.js";
import { hideWorkOfRequest, showWorkOfRequest } from "./working.js";

/** @import { FigureView } from "../plot/figure.js" */
/** @import { Action, Reply, Request, Setting } from "../protocol.js" */
/**
 * @typedef {object} Exchange A request, with what the page needs to know when its reply comes.
 * @property {Request} request
 * @property {FigureView[]} figures Those that it asks for.
 * @property {boolean} changing Whether it may change the state.
 * @property {number} changeCount
 * @property {number} sentAt
 */

const MOST_SETTINGS = 50; // in one request. app/server/visitor.py refuses more.

// All in milliseconds.
const POLL_INTERVAL = 80;
const QUIET_AFTER_A_CHANGE = 300; // then figures near the screen catch up
const QUIET_AFTER_ANY_INPUT = 1500; // then figures far from the screen are drawn
const OPENING_UNDISTURBED = 4000; // then they are drawn under the opening animation too, so that a print has them
const WORKING_NOTICE_AFTER = 500;

/** @type {(exchange: Exchange, reply: Reply) => Promise<void>} */
let handleReply;
let timer = 0;
let isWaitingForReply = false;
let isSuspended = false;
let pythonChangedState = false;
let lastChangeTime = Number.NEGATIVE_INFINITY;
let lastInputTime = 0;
let lastReplyTime = 0;
let startTime = 0;

/** @param {typeof handleReply} handler */
export function startRequests(handler) {
  handleReply = handler;
  startTime = performance.now();
  for (const type of ["pointerdown", "keydown", "input", "scroll"]) addEventListener(type, noteInput, true);
}

export function noteInput() {
  lastInputTime = performance.now();
}

/**
 * Add a change to those that wait. It replaces an earlier change of the same key, unless their order could matter.
 * @param {Setting[]} waiting
 * @param {Setting} change
 * @param {(key: string) => boolean} slides Whether a key has a slider. The order of such keys does not matter.
 */
export function addChange(waiting, [key, text], slides) {
  const index = waiting.findLastIndex(([other]) => other === key);
  const later = waiting.slice(index + 1);
  if (index >= 0 && later.every(([other]) => slides(other) && slides(key))) waiting.splice(index, 1);
  waiting.push([key, text]);
}

/**
 * @param {Iterable<Setting>} settings
 * @param {{ afterPaint?: boolean }} [options] `afterPaint` lets the browser show its next frame before sending.
 */
export function setKeys(settings, { afterPaint = false } = {}) {
  for (const setting of settings) addChange(page.changes, setting, (key) => page.keys[key]?.has_slider);
  lastChangeTime = performance.now();
  showActivity("busy");
  if (afterPaint) nextFrame().then(() => sendAfter(0));
  else sendNextRequest();
}

/**
 * @param {string} key
 * @param {string} text
 */
export function setKey(key, text) {
  setKeys([[key, text]]);
}

/** @param {Action} action */
export function sendAction(action) {
  page.actions.push(action);
  sendNextRequest();
}

/** For when the server says that Python has changed the state. */
export function askWhatChanged() {
  pythonChangedState = true;
  sendNextRequest();
}

/** @param {boolean} suspended While this is true, changes and actions wait. */
export function suspendRequests(suspended) {
  isSuspended = suspended;
  showActivity("busy");
  sendNextRequest();
}

/**
 * Tests wait on this. "quiet" means that the figures on screen are current, and "idle" that all of them are.
 * @param {"busy" | "quiet" | "idle"} activity
 */
export function showActivity(activity) {
  if (document.body.dataset.state !== activity) document.body.dataset.state = activity;
}

/** @param {number} milliseconds */
function sendAfter(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(sendNextRequest, milliseconds);
}

function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100); // a hidden tab has no frames
  });
}

/** @param {FigureView} figure */
export function isOutOfDate(figure) {
  return figure.changeCount < page.changeCount;
}

/**
 * The figures on screen or, when all of those are current and nothing is moving, one other.
 * @param {FigureView[]} candidates
 * @param {boolean} changing
 */
function figuresToAskFor(candidates, changing) {
  const now = performance.now();
  const due = candidates.filter((figure) => changing || (isOutOfDate(figure) && figure.askAgainAt <= now));
  let chosen = due.filter((figure) => figure.visible);

  // Drawing other figures would make an opening animation stutter, so they wait a while, or for a scroll.
  const isPlaying = Object.keys(page.playing).some((key) => visibleFiguresFollowing(key).length);
  const isWatchingOpening = isPlaying && !scrollY && now - startTime < OPENING_UNDISTURBED;
  if (!chosen.length && !changing && now - lastChangeTime > QUIET_AFTER_A_CHANGE && !isWatchingOpening) {
    const isReaderIdle = now - lastInputTime > QUIET_AFTER_ANY_INPUT;
    const next = due.find((figure) => figure.near) ?? due.find((figure) => figure.mounted || isReaderIdle);
    chosen = next ? [next] : [];
  }
  // A new drawing takes a while, so each request brings at most one.
  // One that waits for a worker does not count, or it would keep the others from being drawn.
  /** @param {FigureView} figure */
  const isNew = (figure) => !figure.mounted && !figure.element.classList.contains("waiting");
  const firstNew = chosen.find(isNew);
  return chosen.filter((figure) => !isNew(figure) || figure === firstNew);
}

/** Whether the next request may change the state, or must ask the server whether it has changed. */
function isChangeWaiting() {
  const isTimeToPoll = page.pollAfter > 0 && performance.now() - lastReplyTime > page.pollAfter;
  return page.changes.length > 0 || page.actions.length > 0 || pythonChangedState || isTimeToPoll;
}

/** A figure's `visible` is undefined until the browser has first looked. Until then it may be on screen. */
function isScreenOutOfDate() {
  return [...page.figures.values()].some((figure) => figure.visible !== false && isOutOfDate(figure));
}

/** The figures that should be current sooner or later. */
function figuresToKeepCurrent() {
  const lookedAt = [...page.figures.values()].filter((figure) => figure.visible !== undefined);
  return lookedAt.filter((figure) => figure.mounted || figure.near || figure.eager);
}

/** Frames ahead are fetched only while the reader does no more than move sliders. */
function framesAhead() {
  const changedKeys = page.changes.map(([key]) => key);
  const onlySlides = !page.actions.length && changedKeys.every((key) => page.keys[key]?.has_slider);
  return onlySlides ? framesToFetch(changedKeys) : undefined;
}

/** The next action. If it has an upload, the pieces of that go first, one in each request. */
function takeAction() {
  return nextPiece(page.actions[0]?.upload) ?? page.actions.shift();
}

/**
 * Make a request of the changes that wait, and then of the next action. They wait no longer.
 * @param {FigureView[]} figures
 * @param {Request["ahead"]} ahead
 * @returns {Request}
 */
function takeRequest(figures, ahead) {
  pythonChangedState = false;
  const set = page.changes.splice(0, MOST_SETTINGS);
  return {
    set,
    action: page.changes.length ? undefined : takeAction(),
    mount: figures.filter((figure) => !figure.mounted).map((figure) => figure.number),
    want: figures.map((figure) => figure.number),
    have: Object.fromEntries(figures.map((figure) => [figure.number, figure.versions])),
    playing: page.playing,
    ahead,
  };
}

/** One turn of the loop: send a request if there is anything to ask, or else look again in a moment. */
export function sendNextRequest() {
  const changing = isChangeWaiting();
  const isBusy = changing || isScreenOutOfDate();
  if (isBusy) showActivity("busy");
  if (isSuspended || isWaitingForReply) return;

  const candidates = figuresToKeepCurrent();
  const anyIsOutOfDate = candidates.some(isOutOfDate);
  if (!isBusy) showActivity(anyIsOutOfDate ? "quiet" : "idle");

  const figures = figuresToAskFor(candidates, changing);
  const ahead = framesAhead();
  if (changing || figures.length || ahead) {
    if (changing) page.changeCount++;
    const request = takeRequest(figures, ahead);
    awaitReply({ request, figures, changing }, send(request));
  } else if (anyIsOutOfDate || page.pollAfter) {
    sendAfter(Math.min(POLL_INTERVAL, page.pollAfter || POLL_INTERVAL));
  }
}

/**
 * Send a request now. Only the loop and the recovery of a lost connection call this.
 * @param {Request} request
 */
export async function send(request) {
  const sentAt = performance.now();
  const reply = await page.transport.send(request);
  if (reply.took !== undefined) recordRoundTrip(performance.now() - sentAt - reply.took);
  return reply;
}

/**
 * Show a reply when it comes, let the browser paint, and go on with the next request.
 * @param {Omit<Exchange, "changeCount" | "sentAt">} asked
 * @param {Reply | Promise<Reply>} reply
 */
export async function awaitReply(asked, reply) {
  const exchange = { ...asked, changeCount: page.changeCount, sentAt: performance.now() };
  const showNotice = () => showWorkOfRequest(null);
  const noticeTimer = exchange.changing ? setTimeout(showNotice, WORKING_NOTICE_AFTER) : 0;
  isWaitingForReply = true;
  try {
    await handleReply(exchange, await reply);
  } catch (error) {
    if (error instanceof ConnectionLost) queueAgain(exchange.request);
    else reportError(error);
  }
  clearTimeout(noticeTimer);
  hideWorkOfRequest();
  await nextFrame();
  isWaitingForReply = false;
  lastReplyTime = performance.now();
  sendNextRequest();
}

/**
 * An action is repeated only once, in case it is what brought the server down.
 * @param {Request} request One that was lost with the connection.
 */
function queueAgain({ set = [], action }) {
  page.changes.unshift(...set);
  if (action && action.name !== "piece" && !action.repeated) page.actions.unshift({ ...action, repeated: true });
}
