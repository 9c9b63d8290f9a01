// The benchmarks' clock in the browser. It is loaded before the page's own scripts, and watches every paint
// of a Bokeh plot, so that the article, the components and the baseline are all timed in the same way.
window.bench = {
  SILENCE_MS: 700, // an update is over when nothing has been painted for this long
  PATIENCE_MS: 60_000,

  firstFigureTime: undefined, // like the next two, in milliseconds since navigation
  lastPaintTime: 0,
  lastVisiblePaintTime: 0,
  visiblePaints: 0,
  visiblePaintsByPlot: {},
  figuresPaintedSinceMove: new Set(),
  paintedPlots: new WeakSet(),
  inAnimationFrame: false,
  heldHandle: null, // the handle in a figure that the mouse is holding, if any

  plots: () => (window.Bokeh?.index ? [...Bokeh.index.all_views()].filter((view) => view.repainted) : []),
  sleep: (ms) => new Promise((done) => setTimeout(done, ms)),

  // One of our figures may have several plots, whose names all start with its own. The baseline's have no names.
  figureOf: (plot) => plot.model.name?.match(/figure-\d+/)[0] ?? plot.model.id,
  figureCount: () => new Set(bench.plots().map(bench.figureOf)).size,

  // Whether a plot has been painted, and every one of its layers holds data.
  isDrawn(plot) {
    const layers = plot.model.renderers.filter((renderer) => renderer.data_source);
    const filled = layers.every((layer) => layer.data_source.get_length() > 0);
    return bench.paintedPlots.has(plot) && layers.length > 0 && filled;
  },

  async waitUntil(condition, complaint) {
    const start = performance.now();
    while (!condition()) {
      if (performance.now() - start > this.PATIENCE_MS) throw new Error(complaint);
      await this.sleep(50);
    }
  },

  scrollBetween(upperFigure, lowerFigure) {
    const boxOf = (number) => {
      const inArticle = document.querySelector(`#figure-${number} .plots`);
      const component = this.plots().find((plot) => plot.model.name === `figure-${number}`);
      const inBaseline = this.plots()[number - 1];
      return (inArticle ?? (component ?? inBaseline).el).getBoundingClientRect();
    };
    scrollBy(0, (boxOf(upperFigure).bottom + boxOf(lowerFigure).top) / 2 - innerHeight / 2);
  },

  // A paint counts only once the browser has rendered the frame that holds it. A message that is posted during
  // an animation frame is delivered just after that frame has been rendered.
  recordAfterRendering(plot) {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => this.recordPaint(plot);
    if (this.inAnimationFrame) channel.port2.postMessage(0);
    else requestAnimationFrame(() => channel.port2.postMessage(0));
  },

  recordPaint(plot) {
    const now = performance.now();
    const box = plot.el.getBoundingClientRect();
    const name = plot.model.name;
    this.lastPaintTime = now;
    this.paintedPlots.add(plot);
    // Empty axes are not a first figure. In our plots, which have names, only named sources hold a frame's data.
    const holdsData = ({ data_source: source }) => source?.get_length() > 50 && (source.name || !name);
    if (plot.model.renderers.some(holdsData)) this.firstFigureTime ??= now;
    if (box.bottom <= 0 || box.top >= innerHeight) return;
    this.lastVisiblePaintTime = now;
    this.visiblePaints++;
    this.visiblePaintsByPlot[name] = (this.visiblePaintsByPlot[name] ?? 0) + 1;
    this.figuresPaintedSinceMove.add(this.figureOf(plot));
  },

  // Move the slider of a setting to a value. The key "handle" moves the held handle to an x in the window.
  move(key, value) {
    const articleSlider = document.querySelector(`input[type=range][data-key=${key}]`);
    if (key === "handle") {
      this.heldHandle.dispatchEvent(new PointerEvent("pointermove", { clientX: value }));
    } else if (articleSlider) {
      articleSlider.value = articleSlider.dataset.stops.split(" ").findIndex((stop) => Number(stop) >= value);
      articleSlider.dispatchEvent(new Event("input", { bubbles: true }));
    } else {
      const slider = [...Bokeh.documents[0].all_models].find((model) => model.title === key);
      // Panel's own sliders hold the value. A slider of Controls shows no value, and holds the index of a stop.
      const stop = { rho: 100 * Math.log10(value), tau: 121 + 60 * Math.log10(value), latency: 10 * value }[key];
      slider.value = slider.show_value ? value : Math.round(stop);
    }
  },

  // Milliseconds from a move until the last paint on screen. It waits for silence, so no late paint is missed.
  async timeMove(key, value, figureCount = 1) {
    this.figuresPaintedSinceMove.clear();
    dispatchEvent(new PointerEvent("pointerdown")); // a move is part of a drag, in which axes hold still
    const start = performance.now();
    this.move(key, value);
    const isOver = () =>
      this.figuresPaintedSinceMove.size >= figureCount && performance.now() - this.lastPaintTime >= this.SILENCE_MS;
    await this.waitUntil(isOver, `Moving ${key} to ${value} did not repaint ${figureCount} figure(s) and then stop.`);
    return this.lastVisiblePaintTime - start;
  },

  // Move a slider about 60 times a second, evenly in log.
  async sweep(key, from, to, durationMs) {
    const start = performance.now();
    for (let share = 0; share < 1; share = (performance.now() - start) / durationMs) {
      this.move(key, from * (to / from) ** share);
      await this.sleep(16);
    }
  },

  // Count the paints during a sweep, and time one more move that comes straight after it.
  async timeDrag(key, from, to, durationMs) {
    const before = this.visiblePaints;
    await this.sweep(key, from, to, durationMs);
    // Only a tiny run's sweep is short enough to end before its first paint.
    await this.waitUntil(() => this.visiblePaints > before, `Dragging ${key} painted nothing.`);
    const paints = this.visiblePaints - before;
    return { paints, lastPaintMs: await this.timeMove(key, to * 1.15) };
  },

  // How many times a second a plot is painted while an action runs, or until its first paint if that is later.
  async frameRate(plotName, action) {
    const paints = () => this.visiblePaintsByPlot[plotName] ?? 0;
    const start = performance.now();
    const before = paints();
    await action();
    await this.waitUntil(() => paints() > before, `${plotName} was not painted.`);
    return (1000 * (paints() - before)) / (performance.now() - start);
  },
};

const originalRequestAnimationFrame = requestAnimationFrame;
window.requestAnimationFrame = (callback) =>
  originalRequestAnimationFrame((time) => {
    bench.inAnimationFrame = true;
    try {
      callback(time);
    } finally {
      bench.inAnimationFrame = false;
    }
  });

// As soon as BokehJS has loaded, wrap the method that paints a plot.
const waitingForBokeh = setInterval(() => {
  if (!window.Bokeh?.require) return;
  clearInterval(waitingForBokeh);
  const { prototype } = Bokeh.require("models/plots/plot_canvas").PlotView;
  const originalPaint = prototype._actual_paint;
  prototype._actual_paint = function () {
    originalPaint.call(this);
    bench.recordAfterRendering(this);
  };
}, 1);
