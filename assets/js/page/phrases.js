// A phrase of the prose acts on the figure above it, so pressing one brings that figure back if it has scrolled away.

import { all, find, on } from "../dom.js";

const LEAST_IN_VIEW = 120; // pixels

export function listenToPhrases() {
  on("click", ".phrase", (phrase) => {
    const { top } = phrase.getBoundingClientRect();
    const plots = all(".plots").findLast((one) => one.getBoundingClientRect().top < top);
    const barBottom = find(".bar")?.getBoundingClientRect().bottom ?? 0;
    if (plots && plots.getBoundingClientRect().bottom < barBottom + LEAST_IN_VIEW) {
      plots.closest("figure")?.scrollIntoView();
    }
  });
}
