// The script of an offline file, which answers its own requests.

import { setKey } from "../page/requests.js";
import { startPage } from "../page/start.js";
import { connectToTables } from "../transport/offline.js";
import { showFiguresAlone } from "../transport/offline-embed.js";

/** @param {import("../transport/offline.js").OfflineBoot} boot */
export function start(boot) {
  const query = location.search;
  const notes = showFiguresAlone(boot.alone, query);
  startPage({ ...boot, notes }, connectToTables(boot));
  if (query) setKey("reopen", query);
}
