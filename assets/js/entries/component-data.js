// The Bokeh callback for a change of a Panel `Figure`'s data. app/components/figure.py attaches it.

const QUIET_MILLISECONDS = 300;
/** @type {WeakMap<BokehModel, { view: BokehView, timer: number }>} */
const known = new WeakMap();

/**
 * Plots that are off screen are not painted until the changes have stopped.
 * @param {{ plots: BokehModel[] }} given
 * @param {unknown} _source
 * @param {unknown} _data
 * @param {{ index: any }} context
 */
export function holdPlotsOffScreen({ plots }, _source, _data, { index }) {
  for (const plot of plots) {
    const before = known.get(plot);
    const view = before?.view?.el.isConnected ? before.view : index.find_one(plot);
    const box = view?.el.getBoundingClientRect();
    /** @param {boolean} held */
    const hold = (held) => plot.setv({ hold_render: held }, { sync: false });
    clearTimeout(before?.timer);
    hold(Boolean(box) && (box.bottom < 0 || box.top > innerHeight));
    known.set(plot, { view, timer: setTimeout(hold, QUIET_MILLISECONDS, false) });
  }
}
