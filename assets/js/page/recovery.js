// After a lost connection or a reload, the page gives a new session all that the old session had.

import { get, sleep } from "../dom.js";
import { ConnectionLost } from "../protocol.js";
import { draftFromMemory, memory } from "./memory.js";
import { stopSweeps } from "./playback.js";
import { handleReply } from "./replies.js";
import { send, suspendRequests } from "./requests.js";
import { page } from "./state.js";
import { nextPiece, uploads } from "./uploads.js";
import { hideWorkOfRequest } from "./working.js";

/** @import { Held } from "../protocol.js" */
/** @typedef {{ held: Held | null, query: string }} Work What to restore: the visitor's data, and the settings. */

// Milliseconds between tries. A server that is down is tried often. One that answers, but will not take the
// visitor's data back, is left in peace for longer.
const FIRST_WAIT = 300;
const LONGEST_WAIT_IF_DOWN = 2000;
const LONGEST_WAIT_IF_REFUSED = 30_000;

let isRecovering = false;

/**
 * Send the uploads to the present session, and then ask it to read them as the old session did.
 * @param {Work} work
 * @returns {Promise<"restored" | "refused" | "interrupted">}
 */
async function restore({ held, query }) {
  try {
    for (const upload of uploads.values()) upload.sent = 0;
    for (const id of held?.uploads ?? []) {
      for (let piece = nextPiece(id); piece; piece = nextPiece(id)) await send({ action: piece });
    }
    const request = { action: { name: "restore", held, query, automatic: true } };
    const reply = await send(request);
    await handleReply({ request, figures: [], changing: false, changeCount: page.changeCount, sentAt: 0 }, reply);
    if (reply.failed) return "refused";
    page.actions.unshift(...(held?.actions ?? [])); // first, so that a Stop that is waiting still stops them
    return "restored";
  } catch (error) {
    if (!(error instanceof ConnectionLost)) reportError(error);
    return "interrupted";
  }
}

/** @param {Work} work */
async function reconnectUntilRestored(work) {
  let wait = FIRST_WAIT;
  for (;;) {
    get("#lost").hidden = false;
    await sleep(wait);
    const isUp = await page.transport.reconnect?.(page.query ?? "").then(
      () => true,
      () => false,
    );
    if (isUp && (await restore(work)) === "restored") return;
    wait = Math.min(2 * wait, isUp ? LONGEST_WAIT_IF_REFUSED : LONGEST_WAIT_IF_DOWN);
  }
}

/**
 * Changes that the reader makes meanwhile wait, and are sent afterwards.
 * @param {Work} [stored] Work from before a reload, for the session that is already open. Without it, the
 *   connection has been lost.
 */
export async function recover(stored) {
  if (isRecovering) return;
  isRecovering = true;
  suspendRequests(true);
  stopSweeps();
  // If the server refuses stored work, the page goes on without it. Otherwise no reload could free the tab.
  if (!stored || (await restore(stored)) === "interrupted") {
    await reconnectUntilRestored(stored ?? { held: page.held, query: page.privateQuery ?? "" });
  }
  get("#lost").hidden = true;
  hideWorkOfRequest();
  isRecovering = false;
  suspendRequests(false);
}

/**
 * After a reload, or another link in the same tab, bring back typed data, recordings and the draft of a talk.
 * @param {Promise<void>} firstFiguresShown Restoring replaces the body, which must not happen while they are drawn.
 * @returns {Promise<boolean>} Whether the link is about those, so that the server's notes on the link no longer hold.
 */
export async function restoreStoredWork(firstFiguresShown) {
  const draft = draftFromMemory();
  const stored = memory.typed ?? (draft ? { held: {}, uploads: [] } : null);
  if (!stored || !page.transport.reconnect) return false;
  const link = new URLSearchParams(location.search);
  const isSameLink = stored.query !== undefined && String(link) === String(new URLSearchParams(stored.query));
  const isAboutTypedData = (link.get("list") === "upload" && stored.uploads.length > 0) || link.get("talk") === "draft";
  let query = page.privateQuery;
  if (isSameLink) query = stored.private;
  else if (isAboutTypedData) query = String(link);

  for (const [id, upload] of stored.uploads) uploads.set(id, upload);
  suspendRequests(true);
  await firstFiguresShown;
  await recover({ held: { ...stored.held, draft }, query: query ?? "" });
  return isSameLink || isAboutTypedData;
}
