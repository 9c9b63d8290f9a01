// A browser prints the page as it stands, and waits for no figure. requests.js draws most figures while the reader
// is idle. The print key first draws the rest.

import { all } from "../dom.js";
import { isOutOfDate, sendNextRequest } from "./requests.js";
import { page } from "./state.js";

const LOOK_AGAIN_AFTER = 100; // milliseconds
const LONGEST_WAIT = 30_000;

let isPreparing = false;

export function listenToPrinting() {
  addEventListener("keydown", (event) => {
    const isPrintKey = event.key === "p" && (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
    if (!isPrintKey || !figuresBehind().length) return;
    event.preventDefault();
    if (!isPreparing) drawAllAndPrint();
  });
  // A figure that is behind must not be printed as if it showed the present settings.
  addEventListener("beforeprint", () => {
    for (const figure of page.figures.values()) figure.element.classList.toggle("behind", isOutOfDate(figure));
    // A canvas is not drawn again for the paper, so page.css keeps it at its width on the screen, and scales it.
    for (const element of all(".plots, .plot")) element.style.setProperty("--drawn-width", String(element.offsetWidth));
    bringAllNear(); // for the next try
  });
}

function figuresBehind() {
  return [...page.figures.values()].filter(isOutOfDate);
}

function bringAllNear() {
  for (const figure of page.figures.values()) figure.near = true;
  sendNextRequest();
}

async function drawAllAndPrint() {
  isPreparing = true;
  document.body.style.cursor = "progress";
  bringAllNear();
  for (let waited = 0; figuresBehind().length && waited < LONGEST_WAIT; waited += LOOK_AGAIN_AFTER) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_AFTER));
  }
  await Promise.allSettled([...page.figures.values()].map((figure) => figure.painted()));
  document.body.style.cursor = "";
  isPreparing = false;
  print();
}
