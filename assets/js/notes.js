// Notes in the corner. One from the server lasts until its cause is mended, or a newer one comes.

function note(text, copyable) {
  const notes = byId("notes"), box = document.createElement("div"), close = document.createElement("button");
  all("div", notes).find((old) => old.firstChild.textContent === text)?.remove();
  box.append(Object.assign(document.createElement("span"), { textContent: text }));
  if (copyable) box.append(Object.assign(document.createElement("input"), { type: "text", value: copyable, ariaLabel: text }));
  Object.assign(close, { type: "button", textContent: "×", ariaLabel: notes.dataset.dismiss, onclick: () => box.remove() });
  box.append(close);
  notes.append(box);
  box.querySelector("input")?.select();
  return box;
}

// A note about a key goes when that key is set. Any other goes at the reader's next button.
function showNotes(notes, { set = [], action }) {
  const keys = set.map(([key]) => key);
  const outdated = notes.length || keys.includes("reset") || keys.includes("step") || (action && !action.unasked);
  for (const box of all("#notes > [data-about]")) if (outdated || keys.includes(box.dataset.about)) box.remove();
  for (const { text, key } of notes) note(text).dataset.about = key ?? "";
}
