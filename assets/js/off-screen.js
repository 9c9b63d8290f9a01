// Runs when a component's data change. Its plots that are off screen wait until the changes have stopped.

const QUIET = 300; // milliseconds
const waiting = new WeakMap();

export default ({ plots }, _source, _data, { index }) => {
  for (const plot of plots) {
    const own = waiting.get(plot) ?? waiting.set(plot, {}).get(plot);
    if (!own.view?.el.isConnected) own.view = index.find_one(plot);
    const box = own.view?.el.getBoundingClientRect(), hold = (hold_render) => plot.setv({ hold_render }, { sync: false });
    clearTimeout(own.timer);
    hold(Boolean(box) && (box.bottom < 0 || box.top > innerHeight));
    own.timer = setTimeout(() => hold(false), QUIET);
  }
};
