// The files and typed text that the visitor has given. The page keeps them, so that it can send them to a new session.

/** @import { Action } from "../protocol.js" */
/**
 * @typedef {object} Upload
 * @property {Action[]} pieces
 * @property {number} sent How many of the pieces the present session has had.
 * @property {boolean} typed Whether it is typed text, which may be stored for a reload. A file never is.
 */

const PIECE_BYTES = 1_500_000; // Bokeh drops the connection at a message of 20 MB

/** @type {Map<string, Upload>} */
export const uploads = new Map();

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/**
 * Cut files into pieces for sending. Several files make one upload, which is kept and undone as a whole.
 * Files over the limit send only their size, which the server refuses at once.
 * @param {File[]} files
 * @param {{ typed?: boolean, limit?: number }} options
 * @returns {Promise<string>} The upload's id.
 */
export async function addUpload(files, { typed = false, limit = Number.POSITIVE_INFINITY }) {
  const id = Math.random().toString(36).slice(2);
  const file = files.length > 1 ? new File(files, "files") : files[0];
  const parts = files.length > 1 ? files.map(({ name, size }) => [name, size]) : [];
  const bytesToSend = file.size > limit ? 0 : file.size;
  /** @type {Action[]} */
  const pieces = [];
  for (let start = 0; start < bytesToSend || start === 0; start += PIECE_BYTES) {
    const data = bytesToSend ? await base64Of(file.slice(start, start + PIECE_BYTES)) : "";
    pieces.push({ name: "piece", id, file: file.name, size: file.size, start, data });
  }
  pieces[0].parts = parts;
  uploads.set(id, { pieces, sent: 0, typed });
  return id;
}

/**
 * The next piece of an upload that the present session has not had.
 * @param {string} id
 */
export function nextPiece(id) {
  const upload = uploads.get(id);
  return upload && upload.sent < upload.pieces.length ? upload.pieces[upload.sent++] : undefined;
}

/** @param {string[]} ids */
export function keepOnlyUploads(ids) {
  for (const id of uploads.keys()) if (!ids.includes(id)) uploads.delete(id);
}
