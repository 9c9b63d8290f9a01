// Times slider to paint, in the same way on the explainer and on the baseline.
window.bench = {
  last: { any: 0, shown: 0 },
  painted: new Set(),
  count: 0,
  frames: {},
  plots: () => (window.Bokeh?.index ? [...Bokeh.index.all_views()].filter((view) => view.repainted) : []),
  sleep: (ms) => new Promise((done) => setTimeout(done, ms)),

  // A paint counts once the frame that holds it has been rendered: a message posted in it runs just after.
  record(view) {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => {
      const now = (this.last.any = performance.now()),
        box = view.el.getBoundingClientRect();
      const filled = ({ data_source: source }) => source?.get_length() > 50 && (source.name || !view.model.name);
      if (view.model.renderers.some(filled)) this.first ??= now;
      if (box.bottom <= 0 || box.top >= innerHeight) return;
      this.last.shown = now;
      this.count++;
      this.frames[view.model.name] = (this.frames[view.model.name] ?? 0) + 1;
      this.painted.add(view.model.name?.match(/figure-\d+/)[0] ?? view.model.id);
    };
    if (this.inFrame) channel.port2.postMessage(0);
    else requestAnimationFrame(() => channel.port2.postMessage(0));
  },

  move(key, value) {
    if (key === "mark") return void this.mark.dispatchEvent(new PointerEvent("pointermove", { clientX: value }));
    const input = document.querySelector(`input[type=range][data-key=${key}]`);
    if (!input) {
      const slider = [...Bokeh.documents[0].all_models].find((model) => model.title === key);
      // The sliders of Controls count stops.
      const stop = { rho: 100 * Math.log10(value), tau: 121 + 60 * Math.log10(value), latency: 10 * value }[key];
      return void (slider.value = slider.show_value ? value : Math.round(stop));
    }
    input.value = input.dataset.stops.split(" ").findIndex((stop) => Number(stop) >= value);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  },

  // From a move until the last paint on screen. It waits for silence, so that no late paint is missed.
  async time(key, value) {
    this.painted.clear();
    dispatchEvent(new PointerEvent("pointerdown")); // a move is part of a drag, in which axes hold still
    const start = performance.now();
    this.move(key, value);
    while (this.last.shown < start || performance.now() - this.last.any < 700) {
      if (performance.now() - start > 60_000) throw new Error(`nothing was painted for ${key}`);
      await this.sleep(50);
    }
    return { ms: this.last.shown - start, figures: this.painted.size };
  },

  async sweep(key, from, to) {
    for (let share = 0, start = performance.now(); share < 1; share = (performance.now() - start) / 2000) {
      this.move(key, from * (to / from) ** share);
      await this.sleep(16);
    }
  },

  async drag(key, from, to) {
    const before = this.count;
    await this.sweep(key, from, to);
    const paints = this.count - before;
    return { ...(await this.time(key, to * 1.15)), paints };
  },
};
const nextFrame = requestAnimationFrame;
window.requestAnimationFrame = (callback) =>
  nextFrame((time) => {
    bench.inFrame = true;
    try {
      callback(time);
    } finally {
      bench.inFrame = false;
    }
  });
const looking = setInterval(() => {
  if (!window.Bokeh?.require) return;
  clearInterval(looking);
  const { prototype } = Bokeh.require("models/plots/plot_canvas").PlotView,
    paint = prototype._actual_paint;
  prototype._actual_paint = function () {
    paint.call(this);
    bench.record(this);
  };
}, 1);
