// The player, the queue of changes, and the choice of frames to fetch ahead.

import assert from "node:assert/strict";
import { test } from "node:test";
import { likelyStops } from "../../assets/js/page/frame-cache.js";
import { Player } from "../../assets/js/page/player.js";
import { addChange } from "../../assets/js/page/requests.js";

/** The stops that a player shows in some ticks, each of an eighth of a second. */
function play(rule, stops, ticks, isReady = () => true) {
  const shown = [];
  let tick = 0;
  let hasEnded = false;
  const player = new Player(rule, {
    stops: () => stops,
    show: (stop) => isReady(tick) && shown.push(`${stop}@${tick}`) > 0,
    onEnd: () => {
      hasEnded = true;
    },
  });
  for (; tick < ticks && !hasEnded; tick++) player.advance(125 * tick, 0.125, false);
  return { shown: shown.join(" "), hasEnded };
}

test("a sweep spreads its stops evenly over its time, and ends", () => {
  const played = play({ seconds: 1, speed: 0, loops: false }, ["0", "1", "100"], 20);
  assert.deepEqual(played, { shown: "0@0 1@4 100@8", hasEnded: true });
});

test("a loop plays stops that are seconds at its speed, and starts again", () => {
  const played = play({ seconds: 0, speed: 2, loops: true }, ["0", "0.5", "1.5"], 10);
  assert.deepEqual(played, { shown: "0@0 0.5@2 1.5@6 0@7 0.5@9", hasEnded: false });
});

test("the clock waits for a frame that has not come", () => {
  const played = play({ seconds: 1, speed: 0, loops: false }, ["0", "1", "2"], 20, (tick) => tick < 4 || tick > 9);
  assert.equal(played.shown, "0@0 1@10 2@14");
});

test("a newer value replaces a waiting one, unless another key came between that may change its meaning", () => {
  const queued = (text) => {
    const waiting = [];
    for (const change of new URLSearchParams(text)) addChange(waiting, change, (key) => key !== "position");
    return String(new URLSearchParams(waiting));
  };
  assert.equal(queued("rho=1&tau=1&rho=2&tau=2"), "rho=2&tau=2");
  assert.equal(queued("latency=1&position=2&latency=3"), "latency=1&position=2&latency=3");
  assert.equal(queued("position=1&position=2"), "position=2");
});

test("frames are fetched around a key at rest, in front of a moving one, and round the end of a loop", () => {
  const stops = Array.from({ length: 200 }, (_, index) => String(index));
  const first = (motion, how) => likelyStops({ stops, ...motion }, { loops: false, delay: 100, ...how }).slice(0, 4);
  assert.deepEqual(first({ index: 50, speed: 0 }, { atRest: true }), [51, 50, 52, 49]);
  assert.deepEqual(first({ index: 50, speed: -0.1 }, { atRest: false }), [39, 38, 37, 36]);
  assert.deepEqual(first({ index: 198, speed: 0.1 }, { atRest: false }), []);
  assert.deepEqual(first({ index: 198, speed: 0 }, { loops: true }), [198, 199, 0, 1]);
});
