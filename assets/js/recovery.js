// The page keeps what it has uploaded. If the line is lost, it opens a new session and sends it all again.

const uploads = new Map(); // by id: { pieces, sent, typed }

// The next piece of an upload that this session has not had.
function nextPiece(id) {
  const upload = uploads.get(id);
  return upload && upload.sent < upload.pieces.length ? upload.pieces[upload.sent++] : undefined;
}

// Only typed text and a recording are stored for a reload. A file, and whatever was read from it, stays in memory.
function hold(held) {
  page.held = held;
  const needed = new Set([...held.uploads, ...held.spare, ...page.actions.map((action) => action.upload)]);
  for (const id of uploads.keys()) if (!needed.has(id)) uploads.delete(id);
  const typed = (held.uploads.length > 0 || held.recorded) && held.uploads.every((id) => uploads.get(id)?.typed);
  memory.typed = typed ? { held: { ...held, actions: [] }, uploads: held.uploads.map((id) => [id, uploads.get(id)]) } : null;
  saveMemory();
}

// An action is repeated just once, in case it is what brought the server down.
function askAgain({ set, action }) {
  page.changes.unshift(...set);
  if (action && action.name !== "piece" && !action.repeated) page.actions.unshift({ ...action, repeated: true });
}

async function restore(held, query) {
  for (const upload of uploads.values()) upload.sent = 0;
  for (const id of held?.uploads ?? []) {
    for (let piece; (piece = nextPiece(id)); ) await transport({ id: ++requests, action: piece });
  }
  const request = { id: ++requests, action: { name: "restore", held, query } };
  const reply = await transport(request);
  await receive(request, reply);
  if (!reply.failed) page.actions.push(...(held?.actions ?? []));
  return !reply.failed;
}

function pause(paused, told) {
  page.lost = paused;
  byId("lost").hidden = !told;
  document.body.dataset.state = "busy";
  if (!paused) pump();
}

let recovering = false;
async function recover(first) {
  if (recovering) return;
  recovering = true;
  const { held, query } = first ?? { held: page.held, query: page.private };
  pause(true, !first);
  stopPlaying();
  let done = Boolean(first) && (await restore(held, query).then(() => true, () => false));
  // A server that is down is tried often. One that answers but will not take us back is left in peace for longer.
  for (let delay = 300; !done; ) {
    pause(true, true);
    await sleep(delay);
    const reached = await transport.reopen(page.query).then(() => true, () => false);
    done = reached && (await restore(held, query).catch(() => false));
    delay = Math.min(2 * delay, reached ? 30_000 : 2000);
  }
  recovering = false;
  pause(false, false);
}

// After a reload, read again what had been typed, if this link is about it.
function restoreTyped() {
  const { typed } = memory, link = location.search.slice(1);
  const same = typed && String(new URLSearchParams(link)) === String(new URLSearchParams(typed.query));
  if (!typed || !transport.reopen || !(same || new URLSearchParams(link).get("list") === "upload")) return false;
  for (const [id, upload] of typed.uploads) uploads.set(id, upload);
  recover({ held: typed.held, query: same ? typed.private : link });
  return true;
}
