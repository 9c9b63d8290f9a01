// The verdicts of the exercises, and their Done marks.

import { all, get, on } from "../dom.js";
import { memory, saveMemory } from "./memory.js";
import { sendAction } from "./requests.js";
import { page } from "./state.js";

/** @import { Action } from "../protocol.js" */

/** @type {WeakSet<HTMLElement>} Forms whose verdict has been asked for again. */
const askedAgain = new WeakSet();

export function listenToExercises() {
  on("input", ".exercise [name]", reviewExercises);
}

/**
 * What a verdict stands for: one prediction, at one set of settings. How the page is presented does not count.
 * @param {unknown} guess
 */
function judgedCase(guess) {
  const settings = [...new URLSearchParams(page.query)].filter(([key]) => {
    const rule = page.keys[key];
    return !rule?.presentation && !rule?.play?.loops;
  });
  return `${guess ?? ""} ${new URLSearchParams(settings)}`;
}

/**
 * An exercise is done once both its prediction and its settings are right.
 * @param {Action} action The check of an exercise, whose verdicts are now on the page.
 */
export function recordVerdict(action) {
  memory.checked[action.name] = judgedCase(action.guess);
  const verdicts = all(`form[data-action="${action.name}"] .verdict`);
  for (const verdict of verdicts) verdict.classList.toggle("right", verdict.textContent?.startsWith("✓"));
  if (verdicts.length && verdicts.every((verdict) => verdict.matches(".right"))) memory.solved[action.name] = true;
  saveMemory();
}

/**
 * A verdict goes when its prediction or settings change. On new HTML it is asked for again, in the page's language.
 * A Done mark stays whatever happens.
 */
export function reviewExercises() {
  for (const exercise of all(".exercise")) {
    const form = get("form", exercise);
    const name = form.dataset.action ?? "";
    get(".solved", exercise).toggleAttribute("hidden", !memory.solved[name]);
    if (!(name in memory.checked)) continue;
    const guess = memory.fields[`${name} guess`];
    if (memory.checked[name] !== judgedCase(guess)) {
      delete memory.checked[name];
      for (const verdict of all(".verdict", form)) verdict.replaceChildren();
    } else if (!get(".verdict", form).textContent && !askedAgain.has(form)) {
      askedAgain.add(form);
      sendAction({ name, guess, automatic: true });
    }
  }
}
