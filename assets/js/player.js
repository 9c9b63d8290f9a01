// Plays figure 24 from frames that it asks for ahead, and keeps. The state hears only where it is paused.

const REPLAY = 24, LOW = 24, BATCH = 48; // it asks for a batch when fewer than LOW frames lie ready
const reel = { playing: false, clock: 0, frames: new Map(), tick: null };
const replaySlider = () => document.querySelector("input[data-key=replay]");
const stopAt = (stops) => Math.max(0, stops.findLastIndex((stop) => Number(stop) <= reel.clock));

function framesToAskFor() {
  const figure = page.figures.get(REPLAY);
  if (!figure?.replaying || !figure.visible) return;
  const stops = stopsOf(replaySlider()), at = stopAt(stops), moving = performance.now() - touched < QUIET;
  const coming = (count) => Array.from({ length: Math.min(count, stops.length) }, (_, k) => stops[(at + k) % stops.length]);
  const lacking = (count) => coming(count).filter((stop) => page.changes.length || !reel.frames.has(stop));
  if (lacking(moving ? 3 : LOW).length) return { figure: REPLAY, key: "replay", values: lacking(moving ? 6 : BATCH) };
}

// After each reply. Another sequence plays from its start, unless its link names a moment.
function keepFrames(asked, frames) {
  const figure = page.figures.get(REPLAY), { values } = page;
  if (!figure) return;
  const sequence = [values.list, values.sequence, values.recorded, replaySlider().dataset.stops].join();
  const basis = figure.element.dataset.follows.split(" ").map((key) => key !== "replay" && values[key]).join();
  if (reel.sequence !== sequence) reel.playing = !stillness.matches && values.replay === "0";
  if (reel.sequence !== sequence || reel.moment !== values.replay) reel.clock = Number(values.replay);
  if (reel.figure !== figure || reel.basis !== basis) reel.frames.clear();
  Object.assign(reel, { sequence, basis, figure, moment: values.replay });
  frames?.forEach((parts, at) => reel.frames.set(asked.values[at], parts));
  runReplay();
}

function runReplay() {
  const figure = page.figures.get(REPLAY);
  if (!figure) return;
  figure.replaying = reel.playing && figure.mounted;
  press(byId("replay"), reel.playing);
  if (!figure.replaying || !figure.visible || reel.tick !== null) return;
  let last = performance.now(), painted = 0;
  const advance = (now) => {
    const { replaying, visible } = page.figures.get(REPLAY) ?? {};
    if (!replaying || !visible) return void (reel.tick = null);
    const slider = replaySlider(), stops = stopsOf(slider), at = stopAt(stops), parts = reel.frames.get(stops[at]);
    // With reduced motion, it takes a still step each second.
    if (parts && parts !== reel.shown && !(stillness.matches && now - painted < 1000)) {
      [reel.shown, reel.stop, slider.value, painted] = [parts, stops[at], at, now];
      reel.figure.apply(parts);
    }
    if (parts) reel.clock += (within(now - last, 0, 100) / 1000) * byId("replay").dataset.speed;
    if (reel.clock > Number(stops.at(-1)) + 0.2) reel.clock = 0;
    if (!page.flights.length && framesToAskFor()) pump();
    [last, reel.tick] = [now, requestAnimationFrame(advance)];
  };
  reel.tick = requestAnimationFrame(advance);
}

function stopReplay() {
  const figure = page.figures.get(REPLAY);
  if (figure?.replaying) figure.version = FORGOTTEN;
  Object.assign(reel, { playing: false, shown: null });
  runReplay();
}

function toggleReplay() {
  if (!byId("replay")) return;
  const moment = reel.shown && reel.stop;
  if (reel.playing) {
    stopReplay();
    return moment ? set("replay", moment) : pump();
  }
  reel.playing = true;
  runReplay();
}

stillness.addEventListener("change", () => stillness.matches && reel.playing && toggleReplay());
