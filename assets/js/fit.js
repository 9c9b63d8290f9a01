// Axes that fit their data. Frames give the ends. They hold still during a drag, and ease there after it.

const SETTLE = 350, EASE = 300; // milliseconds
let pressed = false;
for (const type of ["pointerdown", "pointerup", "pointercancel"]) addEventListener(type, () => (pressed = type === "pointerdown"), true);

function addFits(view) {
  for (const { kind, axis, sources, at_once, total } of view.model.tags) {
    if (kind !== "fit") continue;
    for (const renderer of view.renderer_views.values()) {
      if (renderer.glyph) Object.defineProperty(renderer, "needs_clip", { value: true });
    }
    const range = view.model[`${axis}_range`], log = view.model[`${axis}_scale`].type === "LogScale";
    const show = ([start, end]) => range.setv({ start, end }, { sync: false });
    let timer, frame, fitted = false;

    const ease = (to) => {
      if (pressed) return void (timer = setTimeout(ease, SETTLE, to));
      const from = [range.start, range.end], began = performance.now(), { top, bottom } = view.el.getBoundingClientRect();
      const seen = bottom > 0 && top < innerHeight && !matchMedia("(prefers-reduced-motion: reduce)").matches;
      const step = () => {
        const share = seen ? 1 - Math.max(0, 1 - (performance.now() - began) / EASE) ** 3 : 1;
        show(share < 1 ? from.map((old, at) => (log ? old * (to[at] / old) ** share : old + (to[at] - old) * share)) : to);
        if (share < 1) frame = requestAnimationFrame(step);
        else delete view.el.dataset.fitting;
      };
      step();
    };

    const refit = () => {
      const column = sources.flatMap((source) => [...(source.get_column(total || "ends") ?? [])]);
      if (!column.length) return;
      const needed = total ? Math.max(8, column.reduce((sum, length) => sum + length)) : Math.max(...column);
      const roomy = needed < range.end / 1.16 && needed > range.end / 1.7; // for the last length's label, and to drag it
      const to = !total ? [Math.min(...column), needed] : fitted && roomy ? [range.start, range.end] : [-0.04 * needed, 1.4 * needed];
      clearTimeout(timer);
      cancelAnimationFrame(frame);
      delete view.el.dataset.fitting;
      if (!fitted || (at_once && needed > range.end)) show(to);
      else if (to[0] !== range.start || to[1] !== range.end) [timer, view.el.dataset.fitting] = [setTimeout(ease, SETTLE, to), ""];
      fitted = true;
    };
    for (const source of sources) source.properties.data.change.connect(refit);
    refit();
  }
}
