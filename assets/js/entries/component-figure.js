// The Bokeh callbacks of a Panel `Figure`. app/components/figure.py attaches them.

import { fitAxes, holdAxesDuringDrags } from "../plot/fit.js";
import { addHandles } from "../plot/handles.js";
import { showHighlight } from "../plot/highlight.js";
import { speedUpUpdates } from "../plot/repaint.js";
import { Highlight } from "../plot/subjects.js";

const MILLISECONDS_BETWEEN_MESSAGES = 60;
/** @type {WeakSet<BokehView>} */
const prepared = new WeakSet();
/** @type {Map<string, string>} The newest setting of each key that Python has not heard yet. */
const unsent = new Map();
let sendTimer = 0;

/**
 * Python watches the tags of `messages`. The time makes the same setting a change the second time too.
 * @param {BokehModel} messages
 */
function sendSettings(messages) {
  sendTimer = 0;
  if (!unsent.size) return;
  messages.tags = [Date.now(), ...unsent.values()];
  unsent.clear();
  sendTimer = setTimeout(sendSettings, MILLISECONDS_BETWEEN_MESSAGES, messages);
}

/**
 * Runs when a plot has been laid out.
 * @param {{ messages: BokehModel, highlight: BokehModel, short_cut: boolean }} given
 * @param {BokehModel} plot
 * @param {unknown} _data
 * @param {{ index: any }} context
 */
export function onLayout({ messages, highlight, short_cut: shortCut }, plot, _data, { index }) {
  const view = index.find_one(plot);
  if (!view || prepared.has(view)) return;
  prepared.add(view);
  addHandles(view, (settings) => {
    for (const setting of settings) unsent.set(setting.split("=")[0], setting);
    if (!sendTimer) sendSettings(messages);
  });
  holdAxesDuringDrags();
  fitAxes(view);
  if (shortCut) speedUpUpdates(view);
  const show = () => showHighlight(view, Highlight.of(JSON.parse(highlight.text)));
  highlight.properties.text.change.connect(show);
  show();
  view.request_repaint();
}
