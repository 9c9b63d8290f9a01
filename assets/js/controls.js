// Native controls, keys and play. They send text to the state, and show the text that comes back.

const SWEEP = 9000; // milliseconds for play to cross the whole τ slider
const REST = 2000; // milliseconds after its last move until a slider counts as let go
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const stopsOf = (slider) => (slider.stops ??= slider.dataset.stops.split(" "));
// "1,000" as captions print it, or else a decimal comma. An offline file has no Python to read these.
const plainNumber = (text) => text.replaceAll(",", /^\s*[1-9]\d{0,2}(,\d{3})+(\.\d*)?\s*$/.test(text) ? "" : ".");
const nearest = (values, to) => values.reduce((best, value, at) => (Math.abs(value - to) < Math.abs(values[best] - to) ? at : best), 0);

const press = (button, pressed) => button && button.ariaPressed !== String(pressed) && (button.ariaPressed = pressed);
const write = (element, text) => element && element.textContent !== text && (element.textContent = text);

// While values are changing, sliders off screen wait to catch up with their figures.
function showValues(onScreenOnly = false) {
  const unsent = new Set([...page.changes, ...page.flights.slice(1).flatMap(({ request }) => request.set)].map(([key]) => key));
  for (const input of all("[data-key]")) {
    if (onScreenOnly && input.closest(".away .slider, details:not([open]) .slider")) continue;
    const key = input.dataset.key, text = page.shown[key] ?? page.values[key];
    if (input.editing || (unsent.has(key) && input.type !== "text") || (key === "replay" && reel.playing)) continue;
    if (input.type === "checkbox") input.checked = text === "1";
    else if (input.type === "range") {
      if (input.ariaValueText === (text || "?") && input.placed === input.value) continue;
      input.value = nearest(stopsOf(input), Number(text));
      Object.assign(input, { ariaValueText: text || "?", placed: input.value });
    } else {
      const brief = input.inputMode && text.length > 8 ? String(Number(Number(text).toPrecision(3))) : text;
      if (input.value !== brief) input.value = brief;
    }
  }
  for (const group of all("[data-many]")) {
    const key = group.dataset.many;
    if (!unsent.has(key)) for (const box of all("input", group)) box.checked = page.values[key].split(",").includes(box.value);
  }
  for (const button of all("[data-set][aria-pressed]")) {
    const [key, value] = button.dataset.set.split(/[=&]/);
    press(button, page.values[key] === value);
  }
  press(byId("pin"), Boolean(page.values.pin));
  press(byId("play"), playing !== null);
  write(byId("pinned"), page.shown.pin);
  for (const name of all("[data-chosen-word]")) write(name, document.querySelector("select[data-key=word]")?.selectedOptions[0]?.text ?? "");
}
document.addEventListener("toggle", ({ target }) => target.open && showValues(), true);

let resting;
function slide(...pairs) {
  setPairs(pairs);
  document.body.classList.toggle("sliding", true);
  clearTimeout(resting);
  resting = setTimeout(() => document.body.classList.remove("sliding"), REST);
}

let playing = null;
function stopPlaying() {
  if (playing === null) return;
  cancelAnimationFrame(playing);
  playing = null;
  page.changes = page.changes.filter(([key]) => key !== "tau");
  byId("play")?.setAttribute("aria-pressed", "false");
}

// With reduced motion, play takes a few still steps in place of a sweep.
function togglePlay() {
  if (playing !== null || !byId("bar-tau")) return stopPlaying();
  const stops = stopsOf(byId("bar-tau")), last = stops.length - 1, began = performance.now();
  const from = Number(byId("bar-tau").value) % last, stride = stillness.matches ? last / 6 : 1;
  let sent = -1;
  const advance = () => {
    const travelled = ((performance.now() - began) / SWEEP) * last;
    const at = Math.min(last, Math.round(from + Math.floor(travelled / stride) * stride));
    if (at !== sent && byId("bar-tau")) slide(["tau", stops[(byId("bar-tau").value = sent = at)]]);
    playing = at < last ? requestAnimationFrame(advance) : null;
  };
  byId("play").ariaPressed = true;
  advance();
}

// The hand takes over from a player.
function takeOver(key) {
  if (key === "tau") stopPlaying();
  if (key === "replay") stopReplay();
}

document.addEventListener("input", ({ target }) => {
  const key = target.dataset.key;
  takeOver(key);
  if (key && target.type === "range") slide([key, stopsOf(target)[target.value]]);
  else if (target.type === "text") target.editing = true;
});

document.addEventListener("change", ({ target }) => {
  const key = target.dataset.key, group = target.closest("[data-many]");
  target.editing = false;
  if (group) set(group.dataset.many, all(":checked", group).map((box) => box.value));
  else if (key && target.type === "checkbox") set(key, Number(target.checked));
  else if (key && target.type === "text") set(key, target.inputMode ? plainNumber(target.value) : target.value);
  else if (key && target.type !== "range") set(key, target.value);
});
document.addEventListener("focusout", ({ target }) => (target.editing = false));

document.addEventListener("click", (event) => {
  const button = event.target.closest("button, a[data-set]");
  if (button?.href && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
  if (button?.dataset.set) {
    event.preventDefault();
    stopPlaying();
    if (button.id === "reset" && isEmbed()) set("reopen", opened);
    else setAll(button.dataset.set);
  } else if (button?.id === "play") togglePlay();
  else if (button?.id === "replay") toggleReplay();
  else if (button?.id === "pin") set("pin", page.values.pin ? "" : "now");
});

// Settings from a mark that was clicked or dragged, each "key=value".
function onHandle(settings) {
  const pairs = settings.filter(Boolean).map((setting) => setting.match(/(.*?)=(.*)/s).slice(1));
  for (const [key] of pairs) takeOver(key);
  if (pairs.length) pairs.every(slides) ? slide(...pairs) : setPairs(pairs);
}
addEventListener("trajlift-pick", ({ detail: source }) => onHandle(columnsOf(source).pick[source.inspected.indices[0]]?.split("\n") ?? []));

// These keys are free in reveal.js. Many keyboards need Alt or AltGr for the brackets.
document.addEventListener("keydown", (event) => {
  const { key, target } = event, slider = byId("bar-tau"), bracket = key === "[" || key === "]";
  const shortcut = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && !bracket);
  if (shortcut || target.matches("textarea, select, input[type=text], dialog, dialog *")) return;
  if (key.toLowerCase() === "t") slider ? togglePlay() : toggleReplay();
  else if (bracket && slider) {
    slider.valueAsNumber += (key === "]" ? 1 : -1) * Math.ceil(slider.max / 90);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (/^[1-9]$/.test(key)) document.querySelector(".bar .segments")?.children[key - 1]?.click();
  else return;
  event.preventDefault();
});
