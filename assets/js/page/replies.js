// Shows a reply on the page.

import { get } from "../dom.js";
import { addHandles } from "../plot/handles.js";
import { updateAddressSoon } from "./address.js";
import { replaceBody } from "./body.js";
import { showContextWindow } from "./context-window.js";
import { applyFromMark, showValues } from "./controls.js";
import { receivePiece } from "./downloads.js";
import { recordVerdict, reviewExercises } from "./exercises.js";
import { holdOffFetching, isOvertaken, storeFrames } from "./frame-cache.js";
import { keepGlides } from "./glide.js";
import { replaceContents } from "./html.js";
import { saveMemory } from "./memory.js";
import { copyText } from "./menu.js";
import { showNotes } from "./notes.js";
import { stopAllPlayers, updatePlayers } from "./playback.js";
import { reviewHighlight } from "./pointing.js";
import { replaceStops } from "./sliders.js";
import { fitFigure, reviewStage } from "./stage.js";
import { page } from "./state.js";
import { reviewSymbol } from "./symbols.js";
import { reviewTalk } from "./talk.js";
import { keepOnlyUploads } from "./uploads.js";
import { showWorkOfFigure } from "./working.js";

/** @import { FigureView } from "../plot/figure.js" */
/** @import { Held, Reply, Request, Values } from "../protocol.js" */
/** @import { Exchange } from "./requests.js" */

/** @param {Reply} reply */
export function takeState(reply) {
  page.values = reply.values ?? {};
  page.shown = reply.shown ?? {};
  page.query = reply.query;
  page.privateQuery = reply.private_query;
  page.pollAfter = reply.poll_after ?? 0;
}

/**
 * @param {Exchange} exchange
 * @param {Reply} reply
 */
export async function handleReply(exchange, reply) {
  const { request, figures } = exchange;
  for (const figure of figures) figure.changeCount = exchange.changeCount;
  if (reply.busy || (request.ahead && !reply.ahead)) holdOffFetching();
  if (reply.failed) {
    page.pollAfter = 0; // asking again would only fail again
    if (request.ahead) stopAllPlayers();
    showNotes(reply.notes ?? [], request);
    return;
  }

  const before = { ...page.values, ...page.shown };
  takeState(reply);
  if (reply.held) keepHeld(reply.held);
  if (reply.page && reply.root) {
    replaceBody(reply.page, reply.root);
  } else {
    for (const [id, html] of Object.entries(reply.html ?? {})) replaceContents(get(`#${id}`), html);
    replaceStops(reply.stops ?? {});
    if (request.ahead && reply.ahead) storeFrames(request.ahead, reply.ahead);
    for (const figure of figures) await updateFigure(figure, exchange, reply);
  }
  for (const [id, text] of Object.entries(reply.text ?? {})) document.getElementById(id)?.replaceChildren(text);

  reviewStage();
  reviewHighlight();
  updatePlayers();
  const onScreenOnly = exchange.changing || Boolean(request.ahead && !figures.length);
  showValues({ onScreenOnly, keys: onScreenOnly ? movedSliders(request, reply, before) : undefined });
  if (!reply.page) reviewTalk(request, before.step);
  if (reply.glides) keepGlides(reply.glides);
  showNotes(reply.notes ?? [], request);
  if (request.action?.name.startsWith("lesson.") && reply.text) recordVerdict(request.action);
  reviewExercises();
  reviewSymbol(request.action);
  showContextWindow();
  if (reply.copy) copyText(reply.copy);
  if (reply.file) receivePiece(reply.file);
  updateAddressSoon();
}

/**
 * The keys that a request has set or changed, if all of them have sliders and the reply changes nothing else.
 * @param {Request} request
 * @param {Reply} reply
 * @param {Values} before
 */
function movedSliders({ set = [], action, ahead }, reply, before) {
  const hasMore = action || reply.page || Object.keys({ ...reply.html, ...reply.stops }).length;
  if (hasMore || !(set.length || ahead)) return undefined;
  const changed = Object.entries({ ...page.values, ...page.shown }).filter(([key, text]) => text !== before[key]);
  const keys = [...set, ...changed].map(([key]) => key);
  return keys.every((key) => page.keys[key]?.has_slider) ? keys : undefined;
}

/**
 * @param {FigureView} figure
 * @param {Exchange} exchange
 * @param {Reply} reply
 */
async function updateFigure(figure, { sentAt }, reply) {
  const drawing = reply.drawings?.[figure.number];
  if (drawing) {
    await figure.mount(drawing, { shortCut: page.shortCut });
    const canMoveWords = Boolean(page.transport.reconnect); // that takes Python
    for (const view of figure.views) addHandles(view, applyFromMark, canMoveWords ? [] : ["carry"]);
    fitFigure(figure);
  }

  const frames = reply.frames?.[figure.number];
  const unready = reply.unready?.[figure.number];
  showWorkOfFigure(figure, unready);
  if (unready?.ask_after || page.glidesUntil) {
    figure.changeCount = -1;
    figure.askAgainAt = page.glidesUntil || performance.now() + (unready?.ask_after ?? 0);
  } else if (frames && !isOvertaken(figure, sentAt)) {
    figure.values = page.values;
    await figure.apply(frames, reply.versions?.[figure.number]);
  }
}

/**
 * Keep what a new session would need, and let go of the uploads that nothing needs any more.
 * @param {Held} held
 */
function keepHeld(held) {
  page.held = held;
  const waiting = page.actions.map((action) => action.upload);
  keepOnlyUploads([...(held.uploads ?? []), ...(held.spare ?? []), ...waiting]);
  saveMemory();
}
