// Keyboard shortcuts: T plays, [ and ] step τ, and the digits choose a scale. reveal.js uses none of these keys.

import { all, on } from "../dom.js";
import { toggleFirstPlayButton } from "./playback.js";
import { sliderFor } from "./sliders.js";

const STEPS_ACROSS_THE_SLIDER = 90;

export function listenToShortcuts() {
  on("keydown", "*", (element, event) => {
    const { key } = event;
    const isBracket = key === "[" || key === "]";
    // Many keyboards need Alt, or AltGr (which is Control with Alt), to type a bracket.
    const isBrowsersOwn = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && !isBracket);
    if (isBrowsersOwn || element.matches("textarea, select, input[type=text], dialog, dialog *")) return;

    const slider = sliderFor("tau");
    if (key.toLowerCase() === "t") {
      toggleFirstPlayButton();
    } else if (isBracket && slider) {
      slider.valueAsNumber += (key === "]" ? 1 : -1) * Math.ceil(Number(slider.max) / STEPS_ACROSS_THE_SLIDER);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (/^[1-9]$/.test(key)) {
      const [scales] = all(".bar .segments.scale");
      if (scales) all("button", scales)[Number(key) - 1]?.click();
    } else {
      return;
    }
    event.preventDefault();
  });
}
