// Says that the server is working on a request or on a figure, and offers to stop that work.

import { find, get, setText } from "../dom.js";
import { page } from "./state.js";

/** @import { FigureView } from "../plot/figure.js" */
/** @import { Unready } from "../protocol.js" */

/**
 * With no value, the bar only shows that something is going on.
 * @param {HTMLElement} notice
 * @param {number | null} progress
 */
function showProgress(notice, progress) {
  const bar = get("progress", notice);
  if (progress) bar.setAttribute("value", String(progress));
  else bar.removeAttribute("value");
}

/** @param {number | null} progress That of the job which the request waits for, or null if it waits for none. */
export function showWorkOfRequest(progress) {
  const notice = get("#working");
  const stop = get("button", notice);
  notice.hidden = false;
  showProgress(notice, progress);
  stop.hidden = progress === null;
  stop.onclick = () => page.transport.stopRequest?.();
}

export function hideWorkOfRequest() {
  const notice = get("#working");
  if (notice.hidden) return;
  notice.hidden = get("button", notice).hidden = true;
  showProgress(notice, null);
}

/**
 * @param {FigureView} figure
 * @param {Unready | undefined} unready
 */
export function showWorkOfFigure(figure, unready) {
  if (!unready && !figure.element.classList.contains("waiting")) return;
  figure.element.classList.toggle("waiting", Boolean(unready));
  const notice = find(".unready", figure.element);
  if (!notice) return;
  notice.hidden = !unready;
  if (!unready) return;
  const isUnderWay = unready.ask_after > 0;
  setText(get("span", notice), unready.text);
  showProgress(notice, unready.progress);
  get("progress", notice).hidden = get("[data-action=stop_figure]", notice).hidden = !isUnderWay;
  get("[data-action=start_figure]", notice).hidden = isUnderWay;
}
