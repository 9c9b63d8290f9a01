// Starts the page, whether a server or an offline file's tables answer it.

import { holdAxesDuringDrags } from "../plot/fit.js";
import { followFragment, listenToAddress } from "./address.js";
import { listenToBar } from "./bar.js";
import { setUpBody } from "./body.js";
import { listenToContextWindow, showContextWindow } from "./context-window.js";
import { listenToControls } from "./controls.js";
import { listenToDeck } from "./deck.js";
import { listenToExercises, reviewExercises } from "./exercises.js";
import { listenToForms } from "./forms.js";
import { loadMemory, refillForms } from "./memory.js";
import { listenToMenus } from "./menu.js";
import { showNotes } from "./notes.js";
import { listenToPhrases } from "./phrases.js";
import { listenToPlayButtons } from "./playback.js";
import { listenToPointing } from "./pointing.js";
import { listenToPrinting } from "./printing.js";
import { restoreStoredWork } from "./recovery.js";
import { handleReply, takeState } from "./replies.js";
import { awaitReply, sendNextRequest, startRequests } from "./requests.js";
import { listenToShortcuts } from "./shortcuts.js";
import { listenToStage } from "./stage.js";
import { page } from "./state.js";
import { listenToSymbols } from "./symbols.js";
import { listenToTalk } from "./talk.js";
import { listenToTileChoice } from "./tile-choice.js";

/** @import { Boot, Transport } from "../protocol.js" */

/**
 * @param {Boot} boot
 * @param {Transport} transport
 */
export function startPage(boot, transport) {
  Bokeh.set_log_level("warn");
  Object.assign(page, { transport, keys: boot.keys, places: boot.places, shortCut: boot.short_cut });
  takeState(boot);
  loadMemory();
  startRequests(handleReply);

  holdAxesDuringDrags();
  listenToAddress();
  listenToBar();
  listenToContextWindow();
  listenToControls();
  listenToDeck();
  listenToExercises();
  listenToForms();
  listenToMenus();
  listenToPhrases();
  listenToPlayButtons();
  listenToPointing();
  listenToPrinting();
  listenToShortcuts();
  listenToStage();
  listenToSymbols();
  listenToTalk();
  listenToTileChoice();

  // While the root element has this attribute, the browser lays out only the first screen.
  if (!("opening" in document.documentElement.dataset)) showWholePage();
  setUpBody();
  const firstFiguresShown = showFirstFigures(boot);
  refillForms();
  restoreStoredWork(firstFiguresShown).then(
    (isAboutStoredWork) => isAboutStoredWork || showNotes(boot.notes ?? [], {}),
  );
  followFragment();
  if (!page.figures.size) sendNextRequest(); // otherwise the first figure that comes into view starts the loop
  reviewExercises();
  showContextWindow();
  firstFiguresShown.then(() => setTimeout(showWholePage));
}

function showWholePage() {
  delete document.documentElement.dataset.opening;
  document.getElementById("prose-fonts")?.removeAttribute("media");
}

/**
 * The figures of the first screen come with the HTML, so they need no connection.
 * @param {Boot} boot
 */
async function showFirstFigures(boot) {
  const figures = [...page.figures.values()].filter((figure) => boot.drawings?.[figure.number]);
  if (figures.length) await awaitReply({ request: {}, figures, changing: false }, { ...boot, notes: [] });
}
