// The article's play buttons. A button's `data-play` names the key that it moves.
//
// Most players set their key at every step. A looping player, such as the replay's, starts by itself and runs for
// as long as the page is open. So it paints from the frame cache, and sets its key only when it is paused.

import { all, find, on, prefersReducedMotion, setPressed } from "../dom.js";
import { nearestIndex } from "../numbers.js";
import { paintFromCache } from "./frame-cache.js";
import { Player } from "./player.js";
import { sendNextRequest, setKey } from "./requests.js";
import { sliderFor, slideToStop, stopsOf } from "./sliders.js";
import { page, visibleFiguresFollowing } from "./state.js";

/** @import { PlayRule } from "../protocol.js" */
/**
 * @typedef {object} Playback
 * @property {Player} player
 * @property {boolean} isOn Whether the button is pressed. A looping player also rests while it is off screen.
 * @property {string} [subject] The values of the rule's `restarts_with` keys.
 * @property {string} [value] The key's value in the last reply.
 */

/** @type {Map<string, Playback>} */
const playbacks = new Map();

export function listenToPlayButtons() {
  for (const [key, { play }] of Object.entries(page.keys)) {
    if (play) playbacks.set(key, { player: makePlayer(key, play), isOn: false });
  }
  on("click", "[data-play]", (button) => togglePlay(button.dataset.play));
  matchMedia("(prefers-reduced-motion: reduce)").addEventListener("change", ({ matches }) => {
    if (matches) for (const key of Object.keys(page.playing)) togglePlay(key);
  });
}

/**
 * @param {string} key
 * @param {PlayRule} rule
 */
function makePlayer(key, rule) {
  const stops = () => stopsOf(sliderFor(key));
  return new Player(rule, {
    stops,
    show(stop, index) {
      if (!rule.loops) {
        slideToStop(key, stops(), index);
      } else {
        const isPainted = paintFromCache(key, stops(), index);
        if (isPainted) page.playing[key] = stop;
        sendNextRequest();
        if (!isPainted) return false;
      }
      const slider = sliderFor(key);
      if (slider) slider.valueAsNumber = index;
      return true;
    },
    onEnd: () => switchPlayback(key, false),
  });
}

/**
 * @param {string} key
 * @param {boolean} isOn
 */
function switchPlayback(key, isOn) {
  const playback = playbacks.get(key);
  if (!playback) return;
  const { player } = playback;
  playback.isOn = isOn && sliderFor(key) !== null;
  if (playback.isOn && player.rule.loops) page.playing[key] ??= page.values[key];
  else delete page.playing[key];

  const isSeen = !player.rule.loops || visibleFiguresFollowing(key).length > 0;
  if (playback.isOn && isSeen) player.start();
  else player.stop();
  for (const button of all(`[data-play="${key}"]`)) setPressed(button, playback.isOn);
}

/** @param {string} key */
export function togglePlay(key) {
  const playback = playbacks.get(key);
  const slider = sliderFor(key);
  if (!playback || !slider) return;
  if (playback.isOn) {
    const reached = page.playing[key];
    switchPlayback(key, false);
    if (reached !== undefined) setKey(key, reached);
  } else {
    playback.player.seek(slider.valueAsNumber % Number(slider.max)); // from the last stop, it starts again
    switchPlayback(key, true);
  }
}

/** What the T key does. */
export function toggleFirstPlayButton() {
  const key = (find(".bar [data-play]") ?? find("[data-play]"))?.dataset.play;
  if (key) togglePlay(key);
}

/** @param {string} key One that the reader is about to set by hand. */
export function takeOverFromPlayer(key) {
  if (playbacks.get(key)?.isOn) switchPlayback(key, false);
}

/** Stop the players that keep setting their keys. */
export function stopSweeps() {
  for (const [key, { player }] of playbacks) if (!player.rule.loops) takeOverFromPlayer(key);
}

export function stopAllPlayers() {
  for (const key of playbacks.keys()) takeOverFromPlayer(key);
}

/**
 * Bring the players into line with the latest reply, and with what is on screen. A looping player starts when it has
 * something new to play, unless the link names a moment or the reader wants reduced motion.
 */
export function updatePlayers() {
  for (const [key, playback] of playbacks) {
    const { rule } = playback.player;
    const stops = stopsOf(sliderFor(key));
    if (rule.loops && stops.length) {
      const subject = JSON.stringify(rule.restarts_with.map((other) => page.values[other]));
      const value = page.values[key];
      if (subject !== playback.subject) playback.isOn = value === stops[0] && !prefersReducedMotion();
      if (subject !== playback.subject || value !== playback.value) {
        delete page.playing[key];
        playback.player.seek(nearestIndex(stops, Number(value)));
      }
      Object.assign(playback, { subject, value });
    }
    if (rule.loops && !stops.length) playback.subject = undefined;
    switchPlayback(key, playback.isOn);
  }
}
