// Runs when a component's plot has been laid out, after handles.js and fit.js. Python hears through `clicks`.

const PAUSE = 60; // milliseconds between two messages of a drag, so that the newest value wins
const done = new WeakSet(), unsent = new Map();
let sending, shortCut = () => null; // repaint.js may replace it

export default ({ clicks }, plot, _data, { index }) => {
  const view = index.find_one(plot);
  if (!view || done.has(view)) return;
  done.add(view);
  const flush = () => {
    sending = unsent.size && setTimeout(flush, PAUSE);
    if (sending) clicks.tags = [Date.now(), ...unsent.values()];
    unsent.clear();
  };
  addHandles(view, (settings) => {
    for (const setting of settings) unsent.set(setting.split("=")[0], setting);
    if (!sending) flush();
  });
  addFits(view);
  shortCut([view], { bySignal: true });
  view.request_repaint();
};
