// The columns of a frame as they arrive, and as Bokeh's data sources hold them.

/** @import { Column } from "../protocol.js" */

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/**
 * @param {Column} column
 * @returns {string[] | Float64Array}
 */
export function decodeColumn(column) {
  return typeof column === "string" ? new Float64Array(bytesOf(column).buffer) : column;
}

/**
 * @param {BokehModel} source
 * @returns {Record<string, any>}
 */
export function columnsOf(source) {
  return source.data instanceof Map ? Object.fromEntries(source.data) : source.data;
}
