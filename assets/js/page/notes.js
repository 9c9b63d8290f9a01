// Notes in the corner of the page. A note from the server lasts until its cause is mended, or a newer note comes.

import { all, create, get } from "../dom.js";

/** @import { Note, Request } from "../protocol.js" */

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
    const box = create("input");
    note.append(box);
    box.type = "text";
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
