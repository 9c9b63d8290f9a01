// Hands files to the browser.

import { create } from "../dom.js";
import { bytesOf } from "../plot/columns.js";

/** @import { FilePiece } from "../protocol.js" */

/** @type {Map<string, BlobPart[]>} The pieces so far of each file that the server is sending. */
const arriving = new Map();

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function saveFile(name, blob) {
  const url = URL.createObjectURL(blob);
  create("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** @param {FilePiece} piece */
export function receivePiece({ name, data, start, more }) {
  const earlier = start > 0 ? (arriving.get(name) ?? []) : [];
  const pieces = [...earlier, bytesOf(data)];
  if (more) {
    arriving.set(name, pieces);
  } else {
    arriving.delete(name);
    saveFile(name, new Blob(pieces));
  }
}
