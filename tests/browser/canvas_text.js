// Runs before the page does. It notes each text that is drawn on a canvas, with the box that its ink covers.
// It knows nothing of Bokeh or of our figures, so it shows what a reader sees.

const prototype = CanvasRenderingContext2D.prototype;
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const noted = new WeakMap();

function notesOn(context) {
  if (!noted.has(context.canvas)) noted.set(context.canvas, { texts: [], clip: EVERYWHERE, saved: [], path: null });
  return noted.get(context.canvas);
}

function watch(method, listener) {
  const original = prototype[method];
  prototype[method] = function (...given) {
    listener(this, notesOn(this), ...given);
    return original.apply(this, given);
  };
}

function cornersOf(context, left, top, right, bottom) {
  const matrix = context.getTransform();
  const corners = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  return corners.map(([x, y]) => matrix.transformPoint({ x, y })).map(({ x, y }) => [x, y]);
}

function boxAround(corners) {
  const [xs, ys] = [corners.map(([x]) => x), corners.map(([, y]) => y)];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

watch("clearRect", (_, notes) => notes.texts.splice(0));
watch("save", (_, notes) => notes.saved.push(notes.clip));
watch("restore", (_, notes) => Object.assign(notes, { clip: notes.saved.pop() ?? EVERYWHERE }));
watch("rect", (context, notes, x, y, width, height) => {
  notes.path = boxAround(cornersOf(context, x, y, x + width, y + height));
});
watch("clip", (_, notes) => Object.assign(notes, { clip: notes.path ?? notes.clip }));
watch("fillText", (context, notes, text, x, y) => {
  const isUnseen = !text.trim() || context.globalAlpha === 0 || /, 0\)$/.test(context.fillStyle);
  if (isUnseen) return;
  const ink = context.measureText(text);
  const [left, right] = [x - ink.actualBoundingBoxLeft, x + ink.actualBoundingBoxRight];
  const corners = cornersOf(context, left, y - ink.actualBoundingBoxAscent, right, y + ink.actualBoundingBoxDescent);
  notes.texts.push({ text, corners, clip: notes.clip });
});

function* canvasesIn(element) {
  if (element instanceof HTMLCanvasElement) yield element;
  for (const child of [...(element.shadowRoot?.children ?? []), ...element.children]) yield* canvasesIn(child);
}

/** The texts inside an element. Each has its corners, and the box outside which it is cut, in the window's pixels. */
window.textsDrawnIn = (element) =>
  [...canvasesIn(element)].flatMap((canvas) => {
    const place = canvas.getBoundingClientRect();
    const scale = place.width / canvas.width;
    const inWindow = ([x, y]) => [place.left + scale * x, place.top + scale * y];
    return (noted.get(canvas)?.texts ?? []).map(({ text, corners, clip }) => ({
      text,
      corners: corners.map(inWindow),
      room: [
        inWindow([Math.max(clip.left, 0), Math.max(clip.top, 0)]),
        inWindow([Math.min(clip.right, canvas.width), Math.min(clip.bottom, canvas.height)]),
      ],
    }));
  });
