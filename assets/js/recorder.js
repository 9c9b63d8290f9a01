// Times a recall. A typed word counts from its first key, and a clicked one from the click.

const take = { stage: null, said: [], onset: null }; // said: [text, milliseconds]

function showRecorder() {
  const dialog = byId("recorder");
  if (!dialog || !take.stage) return dialog?.close();
  for (const part of all("[data-stage]", dialog)) part.hidden = !part.dataset.stage.includes(take.stage);
  for (const word of all("[data-say]", dialog)) word.disabled = take.stage === "study";
  byId("said").replaceChildren(...take.said.map(([text]) => Object.assign(document.createElement("li"), { textContent: text })));
  byId("unsay").disabled = !take.said.length;
  if (!dialog.open) dialog.showModal();
  if (take.stage === "typing") byId("saying").focus();
}

function say(text, onset) {
  if (text.trim()) take.said.push([text.trim(), onset]);
  [take.onset, byId("saying").value] = [null, ""];
  showRecorder();
}

function finishTake() {
  say(byId("saying").value, take.onset);
  if (take.said.length) act({ name: "record", value: JSON.stringify(take.said) });
  Object.assign(take, { stage: null, said: [] });
  showRecorder();
}

document.addEventListener("click", ({ target, timeStamp }) => {
  if (target.dataset.take) take.stage = target.dataset.take;
  else if (target.id === "unsay") take.said.pop();
  else if (target.id === "finish-take") return finishTake();
  else if (target.id === "drop-take") Object.assign(take, { stage: null, said: [], onset: null });
  else return target.dataset.say && say(target.textContent, timeStamp);
  if (!take.stage) byId("saying").value = "";
  showRecorder();
});

// A comma ends a word, and so does a space after a word that no longer one begins with.
function reviewSaying({ target, timeStamp, isComposing }) {
  if (target.id !== "saying") return;
  take.onset = target.value.trim() ? (take.onset ?? timeStamp) : null;
  const text = target.value.toLowerCase().trimStart(), words = all("[data-say]").map((word) => `${word.textContent.toLowerCase()} `);
  const whole = words.includes(text) && !words.some((word) => word !== text && word.startsWith(text));
  if (!isComposing && (whole || /[,，、;；]$/.test(text))) say(target.value.slice(0, -1), take.onset);
}
document.addEventListener("input", reviewSaying);
document.addEventListener("keydown", ({ target, key, isComposing }) => {
  if (target.id === "saying" && key === "Enter" && !isComposing) say(target.value, take.onset);
});
// Escape keeps what was said.
document.addEventListener("cancel", ({ target }) => target.id === "recorder" && finishTake(), true);
