// The play button of a Panel `Controls`. app/components/controls.py attaches it.

import { Player } from "../page/player.js";

/** @import { PlayRule } from "../protocol.js" */

const MILLISECONDS_BETWEEN_MESSAGES = 80;

/**
 * Runs when the button is pressed or released. The script is read anew each time, so the button keeps its player.
 * @param {BokehModel} button
 * @param {BokehModel} slider Its value is the index of a stop, and its tags are the stops.
 * @param {BokehModel} messages A hidden text box, which Python watches for the value that has been reached.
 * @param {PlayRule} rule
 */
export function onToggle(button, slider, messages, rule) {
  button.player?.stop();
  if (!button.active) return;
  button.player = new Player(
    { ...rule, loops: false },
    {
      stops: () => slider.tags.map(String),
      show(stop) {
        messages.value = `${stop} ${Date.now()}`;
        return true;
      },
      onEnd: () => button.setv({ active: false }),
      millisecondsPerStep: MILLISECONDS_BETWEEN_MESSAGES,
    },
  );
  button.player.seek(slider.value < slider.end ? slider.value : 0);
  button.player.start();
}
