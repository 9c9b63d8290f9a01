// The script of a page that a server answers.

import { recover } from "../page/recovery.js";
import { askWhatChanged } from "../page/requests.js";
import { startPage } from "../page/start.js";
import { showWorkOfRequest } from "../page/working.js";
import { connectToServer } from "../transport/server.js";

/** @param {import("../protocol.js").Boot} boot */
export function start(boot) {
  startPage(boot, connectToServer({ onLost: recover, onStateChanged: askWhatChanged, onAlive: showWorkOfRequest }));
}
