// Axes that fit their data. They hold still during a drag, and ease to their new ends after it.

import { prefersReducedMotion } from "../dom.js";
import { sum } from "../numbers.js";
import { tryInternals } from "./internals.js";

/**
 * What `Chart.fit` writes in a plot's tags. Its docstring explains the fields.
 * @typedef {{ kind: "fit", axis: string, sources: BokehModel[], timing: string, total: string }} Fit
 */
/** @typedef {[start: number, end: number]} Ends */

const WAIT_MILLISECONDS = 350;
const EASE_MILLISECONDS = 300;
let axesAreHeld = false;

/** @param {boolean} held Whether axes must wait before they ease. */
export function holdAxes(held) {
  axesAreHeld = held;
}

export function holdAxesDuringDrags() {
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    addEventListener(type, () => holdAxes(type === "pointerdown"), true);
  }
}

/** @param {BokehView} view A plot. */
export function fitAxes(view) {
  for (const tag of view.model.tags) {
    if (tag.kind !== "fit") continue;
    tryInternals("clipping marks to the axes", () => clipMarks(view));
    fitAxis(view, tag);
  }
}

/** @param {BokehView} view */
function clipMarks(view) {
  for (const renderer of view.renderer_views.values()) {
    if (renderer.glyph) Object.defineProperty(renderer, "needs_clip", { value: true });
  }
}

/**
 * The ends of an axis on which lengths are laid end to end. It keeps its ends while they leave enough room to
 * label and drag the last length, and not too much.
 * @param {number} length Of them all.
 * @param {Ends | null} present
 * @returns {Ends}
 */
function endsForLengths(length, present) {
  const needed = Math.max(8, length);
  if (present && needed < present[1] / 1.3 && needed > present[1] / 1.85) return present;
  return [-0.04 * needed, 1.55 * needed];
}

/**
 * @param {BokehView} view
 * @param {Fit} fit
 */
function fitAxis(view, { axis, sources, timing, total }) {
  const range = view.model[`${axis}_range`];
  const isLog = view.model[`${axis}_scale`].type === "LogScale";
  let timer = 0;
  let animation = 0;
  let hasEnds = false;

  /** @param {number[]} ends */
  function show([start, end]) {
    range.setv({ start, end }, { sync: false });
  }

  /** @param {Ends} target */
  function easeTo(target) {
    if (axesAreHeld) {
      timer = setTimeout(easeTo, WAIT_MILLISECONDS, target);
      return;
    }
    const origin = [range.start, range.end];
    const startTime = performance.now();
    const { top, bottom } = view.el.getBoundingClientRect();
    const animates = bottom > 0 && top < innerHeight && !prefersReducedMotion();
    const step = () => {
      const remaining = animates ? 1 - (performance.now() - startTime) / EASE_MILLISECONDS : 0;
      if (remaining <= 0) {
        show(target);
        delete view.el.dataset.fitting;
        return;
      }
      const share = 1 - remaining ** 3;
      show(
        origin.map((from, at) => (isLog ? from * (target[at] / from) ** share : from + (target[at] - from) * share)),
      );
      animation = requestAnimationFrame(step);
    };
    step();
  }

  function refit() {
    /** @type {number[][]} */
    const columns = sources.map((source) => [...(source.get_column(total || "ends") ?? [])]);
    const numbers = columns.flat();
    if (!numbers.length) return;
    const reach = Math.max(...(total ? columns.map(sum) : numbers));
    /** @type {Ends} */
    const target = total
      ? endsForLengths(reach, hasEnds ? [range.start, range.end] : null)
      : [Math.min(...numbers), reach];

    clearTimeout(timer);
    cancelAnimationFrame(animation);
    delete view.el.dataset.fitting;
    if (!hasEnds || timing === "at once" || (timing === "grow at once" && reach > range.end)) {
      show(target);
    } else if (target[0] !== range.start || target[1] !== range.end) {
      timer = setTimeout(easeTo, WAIT_MILLISECONDS, target);
      view.el.dataset.fitting = "";
    }
    // Such an axis may take its labels from the data, which can change while its ends stay.
    if (hasEnds && timing === "at once") range.change.emit();
    hasEnds = true;
  }

  for (const source of sources) source.properties.data.change.connect(refit);
  refit();
}
