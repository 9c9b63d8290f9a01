// The "Record a recall" button of a Panel `Controls`. app/components/recorder.py attaches it.

import { create, get } from "../dom.js";
import { Recorder } from "../page/recorder.js";

/**
 * Open the article's recorder over the user's own page. A shadow root keeps the two pages' styles apart.
 * @param {string} html The dialog and its styles.
 * @param {BokehModel} messages A hidden text box, which Python watches for the finished recording.
 */
export function openRecorder(html, messages) {
  const host = document.body.appendChild(create("div"));
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = html;
  get("dialog", root).addEventListener("close", () => host.remove());
  const recorder = new Recorder(root, (answers) => messages.setv({ value: JSON.stringify(answers) }));
  recorder.open();
}
