// What only the page knows, such as typed text, answers and open sections. It outlives new HTML, and it is kept
// in the tab's sessionStorage, so it outlives a reload too.

import { all, on } from "../dom.js";
import { isEmbedded, page } from "./state.js";
import { uploads } from "./uploads.js";

/** @import { Held } from "../protocol.js" */
/** @import { Upload } from "./uploads.js" */
/**
 * @typedef {object} StoredWork Typed data and recordings, as a new session needs them after a reload.
 * @property {Held} held
 * @property {[string, Upload][]} uploads
 * @property {string} [query] The page's link when this was stored.
 * @property {string} [private] The same link, with the keys that it leaves out.
 */

const SAVE_AFTER_TYPING = 300; // milliseconds

export const memory = {
  version: 3,
  /** @type {Record<string, string | boolean>} What was entered in forms, by `fieldId`. */
  fields: {},
  /** @type {Record<string, boolean>} Whether each folding section is open, by id. */
  open: {},
  /** @type {Record<string, string>} For each exercise with a verdict, the answer and settings that were judged. */
  checked: {},
  /** @type {Record<string, boolean>} The exercises that have been solved. */
  solved: {},
  /** @type {StoredWork | null} */
  typed: null,
};

/** The slides of a deck share one tab, so figures that are shown alone have a memory of their own. */
function storageKey() {
  // The state has numbers where the first link may have had names. An offline file's state has neither.
  const figures = page.values.figure ?? new URLSearchParams(location.search).get("figure");
  return `trajlift ${location.pathname}${figures && isEmbedded() && page.values.page !== "talk" ? ` ${figures}` : ""}`;
}
let storedUnder = "";

/** The draft of a talk is shared by all the pages of a tab, so that a figure alone can be added to it too. */
const DRAFT_KEY = `trajlift ${location.pathname} talk`;
let storedDraft = "";

export function draftFromMemory() {
  return storedDraft;
}

export function loadMemory() {
  storedUnder = storageKey();
  try {
    const stored = JSON.parse(sessionStorage.getItem(storedUnder) ?? "null");
    if (stored?.version === memory.version) Object.assign(memory, stored);
    storedDraft = sessionStorage.getItem(DRAFT_KEY) ?? "";
  } catch {
    // Storage may be forbidden. The memory then lasts as long as the page.
  }
  addEventListener("pagehide", saveMemory);

  let timer = 0;
  on("input", "form[data-keep] [name]", (field) => {
    memory.fields[fieldId(field)] = field.type === "checkbox" ? field.checked : field.value;
    clearTimeout(timer);
    timer = setTimeout(saveMemory, SAVE_AFTER_TYPING);
  });
  on("toggle", "details", (section) => {
    if (section.id && section.isConnected) memory.open[section.id] = section.open;
  });
}

export function saveMemory() {
  if (page.held) memory.typed = workToStore(page.held);
  try {
    sessionStorage.setItem(storedUnder, JSON.stringify(memory));
    if (page.held) sessionStorage.setItem(DRAFT_KEY, page.held.draft ?? "");
  } catch {
    // Storage may be forbidden or full.
  }
}

/**
 * Typed data, recordings and the settings to which a talk returns are stored. A file is not, nor are the settings
 * that were made on its data.
 * @param {Held} held
 * @returns {StoredWork | null}
 */
function workToStore(held) {
  const { uploads: ids = [], recordings = {}, before_talk: beforeTalk = [] } = held;
  const links = { query: page.query, private: page.privateQuery };
  if (ids.every((id) => uploads.get(id)?.typed)) {
    if (!ids.length && !Object.keys(recordings).length && !beforeTalk.length) return null;
    return { held: { ...held, actions: [] }, uploads: [...uploads].filter(([id]) => ids.includes(id)), ...links };
  }
  if (!Object.keys(recordings).length) return null;
  return { held: { recordings }, uploads: [], ...(page.values.list === "upload" ? {} : links) };
}

/**
 * A field that opens with some text in it has a separate draft for each such text.
 * @param {HTMLInputElement} field
 */
function fieldId(field) {
  return `${field.form?.dataset.action} ${field.name}${field.dataset.filling ?? ""}`;
}

/** Put what was entered, and what was open, back into new HTML. */
export function refillForms() {
  for (const field of /** @type {HTMLInputElement[]} */ (all("form[data-keep] [name]"))) {
    const value = memory.fields[fieldId(field)];
    if (value === undefined) continue;
    if (typeof value === "boolean") field.checked = value;
    else if (field.type === "radio") field.checked = field.value === value;
    else if (field.value !== value && canHold(field, value)) field.value = value;
  }
  for (const section of /** @type {HTMLDetailsElement[]} */ (all("details[id]"))) {
    section.open = memory.open[section.id] ?? section.open;
  }
}

/**
 * @param {HTMLElement} field
 * @param {string} value
 */
function canHold(field, value) {
  return !(field instanceof HTMLSelectElement) || [...field.options].some((option) => option.value === value);
}
