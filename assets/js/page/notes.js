// Notes in the corner of the page. A note from the server lasts until its cause is mended, or a newer note comes.

import { all, create, get } from "../dom.js";

/** @import { Note, Request } from "../protocol.js" */

const MOST_ROWS = 8; // of a text to copy

/**
 * @param {string} text
 * @param {string} [textToCopy] Shown in a box, already selected.
 */
export function addNote(text, textToCopy) {
  const notes = get("#notes");
  for (const old of all("div", notes)) if (old.firstChild?.textContent === text) old.remove();

  const note = create("div");
  notes.append(note);
  note.append(create("span", { textContent: text }));
  if (textToCopy) {
    const box = create("textarea", { rows: Math.min(textToCopy.split("\n").length, MOST_ROWS) });
    note.append(box);
    box.value = textToCopy;
    box.setAttribute("aria-label", text);
    box.select();
  }
  const close = note.appendChild(create("button", { type: "button", textContent: "×" }));
  close.addEventListener("click", () => note.remove());
  close.setAttribute("aria-label", notes.dataset.dismiss ?? "");
  return note;
}

/**
 * A note about a key goes when that key is set. Any other note goes at the reader's next button.
 * @param {Note[]} notes
 * @param {Request} request The request that they answer.
 */
export function showNotes(notes, { set = [], action }) {
  const keys = set.map(([key]) => key);
  const startsAfresh = keys.includes("reset") || keys.includes("step") || (action && !action.automatic);
  for (const old of all("#notes > [data-about]")) {
    if (notes.length || startsAfresh || keys.includes(old.dataset.about ?? "")) old.remove();
  }
  for (const { text, key } of notes) addNote(text).dataset.about = key ?? "";
}
