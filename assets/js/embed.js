// Figures alone in a frame, as on a slide: they grow with it, their controls give way, and the deck keeps its keys.

const FRAME = { width: 960, height: 600 }; // type grows from here on
const ROOM = 0.8; // the least share of their height on the page that plots can do with
const GIVING_WAY = ["tight", "folded", "terse"];
const root = document.documentElement;
const isEmbed = () => root.classList.contains("embed");
const inDeck = () => parent !== window && isEmbed();
let growth = 1, unfolded = false;

function fitFrame() {
  const stage = document.querySelector(".stage"), { style, classList } = root;
  const share = Math.min(innerWidth / FRAME.width, innerHeight / FRAME.height / (page.figures.size > 3 ? 1.6 : 1));
  const large = classList.contains("large") ? 1.4 : 1;
  growth = stage ? Math.max(share, 1 / large) : 1;
  style.setProperty("--growth", growth);
  classList.remove(...GIVING_WAY);
  if (!stage) return;
  byId("unfold")?.setAttribute("aria-expanded", unfolded);
  const cramped = (plots) => {
    const usual = all(".row", plots).reduce((sum, row) => sum + Number(row.style.getPropertyValue("--height")), 0);
    return plots.offsetHeight < ROOM * large * growth * Math.min(usual, 390);
  };
  for (const way of GIVING_WAY.slice(0, innerWidth < innerHeight ? 1 : 3)) if (all(".plots", stage).some(cramped)) classList.add(way);
  for (const figure of page.figures.values()) if (figure.mounted) growMarks(figure);
}
addEventListener("resize", () => isEmbed() && fitFrame());

// Each property of a Bokeh model that is a length on the screen.
const LENGTHS = /^(size|[xy]_offset|padding|min_border.*|.*(font_size|line_width|standoff|tick_out)|(glyph|label)_(width|height))$/;

function growMarks(figure) {
  if ((figure.growth ?? 1) === growth) return;
  figure.growth = growth;
  figure.lengths ??= [...figure.document.all_models].map((model) => [
    model,
    [...model].filter((one) => !one.is_unset && LENGTHS.test(one.attr)).map((one) => [one.attr, one.get_value()]),
  ]);
  const Transform = Bokeh.Models.get("CustomJSTransform");
  const transform = new Transform({ func: `return x * ${growth}`, v_func: `return Float64Array.from(xs, (x) => x * ${growth})` });
  const grown = (length) => {
    if (typeof length === "number") return length * growth;
    if (typeof length === "string") return length.replace(/^[\d.]+(?=p[xt]$)/, (size) => (size * growth).toFixed(1));
    if (Array.isArray(length)) return length.map((one) => Math.round(grown(one)));
    if (length?.field) return { ...length, transform };
    return length?.value ? { ...length, value: grown(length.value) } : length;
  };
  const rounded = (name, length) => (typeof length === "number" && !name.endsWith("line_width") ? Math.round(length) : length);
  for (const [model, own] of figure.lengths) model.setv(Object.fromEntries(own.map(([name, length]) => [name, rounded(name, grown(length))])));
  for (const view of figure.views) view.invalidate_layout();
}

document.addEventListener("click", ({ target }) => {
  if (target.id === "unfold") target.ariaExpanded = unfolded = !unfolded;
});

// Page Up and Page Down always go to the deck, and the others unless a control is using them. reveal.js takes them
// as messages. Any deck then gets the keyboard back, so that nothing more reaches a slide that has been left.
const DECK_KEYS = {
  ...{ PageDown: "next", PageUp: "prev", " ": "next", b: "togglePause", ".": "togglePause" },
  ...{ ArrowRight: "right", ArrowLeft: "left", ArrowUp: "up", ArrowDown: "down" },
};
let slideLeft = false, byPointer = false;

function leaveToDeck() {
  stopPlaying();
  document.activeElement?.blur();
  parent.focus();
}

addEventListener("keydown", (event) => {
  const { key, target } = event, using = key === " " ? "input, select, button, summary, dialog *" : "input, select, dialog *";
  byPointer = false;
  if (!inDeck() || event.metaKey || event.ctrlKey || event.altKey) return;
  if (!slideLeft && !(key in DECK_KEYS && (key.startsWith("Page") || !target.matches(using)))) return;
  event.preventDefault();
  event.stopPropagation();
  if (key in DECK_KEYS) parent.postMessage(JSON.stringify({ method: DECK_KEYS[key], args: [] }), "*");
  leaveToDeck();
}, true);

addEventListener("pointerdown", () => ([slideLeft, byPointer] = [false, true]), true);
addEventListener("message", ({ source, data }) => {
  if (source !== parent || !inDeck() || !["slide:start", "slide:stop"].includes(data)) return;
  slideLeft = data === "slide:stop";
  if (slideLeft) document.hasFocus() ? leaveToDeck() : stopPlaying();
});

// Some clickers send arrows or a space. So a control that the mouse has used, or a box once entered, lets go of the keys.
for (const type of ["change", "click"]) {
  addEventListener(type, ({ target }) => {
    const done = type === "click" ? byPointer && target.matches("button") : byPointer || target.type === "text";
    if (inDeck() && done && target.closest(".bar")) target.blur();
  });
}
