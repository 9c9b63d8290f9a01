// What only the page knows: typed text, answers and open sections. It outlives new HTML, and a reload of the tab.

const STORE = `trajlift ${location.pathname}`;
const memory = { version: 1, fields: {}, open: {}, checked: {}, typed: null, step: null };
try {
  const saved = JSON.parse(sessionStorage.getItem(STORE));
  if (saved?.version === memory.version) Object.assign(memory, saved);
} catch {} // storage may be forbidden or full, and then memory lasts as long as the page

function saveMemory() {
  if (isEmbed()) return;
  if (memory.typed && page.held) Object.assign(memory.typed, { query: page.query, private: page.private });
  try {
    sessionStorage.setItem(STORE, JSON.stringify(memory));
  } catch {}
}
addEventListener("pagehide", saveMemory);

// A field that opens filled has a draft for each filling.
const slotOf = (field) => `${field.form.dataset.action} ${field.name}${field.dataset.filling ?? ""}`;

function refill() {
  for (const field of all("form[data-keep] [name]")) {
    const value = memory.fields[slotOf(field)];
    if (value === undefined) continue;
    if (field.type === "radio") field.checked = field.value === value;
    else if (field.type === "checkbox") field.checked = value;
    else if (field.value !== value && [...(field.options ?? [{ value }])].some((option) => option.value === value)) field.value = value;
  }
  for (const details of all("details[id]")) details.open = memory.open[details.id] ?? details.open;
}

let saving;
document.addEventListener("input", ({ target }) => {
  if (!target.name || !target.closest("form[data-keep]")) return;
  memory.fields[slotOf(target)] = target.type === "checkbox" ? target.checked : target.value;
  reviewVerdicts();
  clearTimeout(saving);
  saving = setTimeout(saveMemory, 300);
});
document.addEventListener("toggle", ({ target }) => target.id && target.isConnected && (memory.open[target.id] = target.open), true);

// A verdict stands for one answer at one set of settings. On new HTML it is asked for again, in that language.
function reviewVerdicts(action) {
  const judged = (guess) => {
    const settings = new URLSearchParams(page.query);
    for (const key of ["lang", "theme", "large", "step", "page", "replay"]) settings.delete(key);
    return `${guess ?? ""} ${settings}`;
  };
  if (action?.name.startsWith("lesson.")) memory.checked[action.name] = judged(action.guess);
  for (const [name, was] of Object.entries(memory.checked)) {
    const form = document.querySelector(`form[data-action="${name}"]`), guess = memory.fields[`${name} guess`];
    if (!form) continue;
    if (was !== judged(guess)) {
      delete memory.checked[name];
      for (const verdict of all(".verdict", form)) verdict.replaceChildren();
    } else if (!form.querySelector(".verdict").textContent && !form.asked) {
      form.asked = true;
      act({ name, guess, unasked: true });
    }
  }
}
