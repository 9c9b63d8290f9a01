// The body of the page: taking charge of its figures, and replacing it when the server sends another.

import { all, get, on } from "../dom.js";
import { FigureView } from "../plot/figure.js";
import { enterPage, leavePage } from "./address.js";
import { adoptBar, dimIdleControls } from "./bar.js";
import { showValues } from "./controls.js";
import { keepReadersPlace } from "./html.js";
import { updatePlayers } from "./playback.js";
import { adoptSubjects } from "./pointing.js";
import { Recorder } from "./recorder.js";
import { noteInput, sendAction, sendNextRequest } from "./requests.js";
import { fitToFrame } from "./stage.js";
import { page } from "./state.js";
import { adoptTalk } from "./talk.js";

/** @import { RootAttributes } from "../protocol.js" */

const NEAR_THE_SCREEN = "700px";

/** @type {IntersectionObserver[]} */
let observers = [];
/** @type {Recorder} */
let recorder;
/** The key "page", as of the HTML on show. An offline file has no such key. */
let pageOnShow = "";

export function setUpBody() {
  recorder = new Recorder(document, (answers) => sendAction({ name: "record", value: JSON.stringify(answers) }));
  on("click", "#record", () => recorder.open());
  observers = [
    observeFigures("0px", (figure, isInside) => {
      figure.visible = isInside;
      figure.element.classList.toggle("away", !isInside);
    }),
    observeFigures(NEAR_THE_SCREEN, (figure, isInside) => {
      figure.near = isInside;
    }),
  ];
  adoptBar();
  adoptBody();
}

/**
 * @param {string} rootMargin
 * @param {(figure: FigureView, isInside: boolean) => void} onChange
 */
function observeFigures(rootMargin, onChange) {
  /** @param {IntersectionObserverEntry[]} entries */
  const listener = (entries) => {
    for (const { target, isIntersecting } of entries) {
      const figure = page.figures.get(Number(target.getAttribute("data-figure")));
      if (figure?.element === target) onChange(figure, isIntersecting);
    }
    dimIdleControls();
    updatePlayers();
    sendNextRequest();
  };
  return new IntersectionObserver(listener, { rootMargin });
}

function adoptBody() {
  noteInput();
  pageOnShow = page.values.page;
  const figures = all("[data-figure]").map((element) => new FigureView(element));
  page.figures = new Map(figures.map((figure) => [figure.number, figure]));
  for (const observer of observers) {
    observer.disconnect();
    for (const figure of figures) observer.observe(figure.element);
  }
  adoptSubjects();
  showValues();
  recorder.show();
  adoptTalk();
  fitToFrame();
}

/**
 * @param {string} html
 * @param {RootAttributes} root
 */
export function replaceBody(html, { title, lang, classes }) {
  const isAnotherPage = pageOnShow !== page.values.page;
  if (isAnotherPage) leavePage(pageOnShow);
  for (const figure of page.figures.values()) figure.remove();
  keepReadersPlace(() => {
    document.title = title;
    document.documentElement.lang = lang;
    document.documentElement.className = classes;
    get("#page").innerHTML = html;
    adoptBar(); // its height counts when the reader's place is found again
  });
  if (isAnotherPage) enterPage(pageOnShow);
  adoptBody();
}
