// The one recorder, for the article and for Panel's `Controls`. It drives the dialog of assets/html/recorder.html.
// The browser takes the times, so the network's delay is not in them.

import { all, create, find, get, on } from "../dom.js";
import { TypedWords } from "./typed-words.js";

/** @import { Answer } from "./typed-words.js" */

// Safari sends the Enter that confirms a composition after the composition has ended, and marks it only with this code.
const INPUT_METHOD_KEY_CODE = 229;

export class Recorder {
  /** @type {string | null} "study", "typing" or "clicking", while the dialog is open. */
  #stage = null;
  /** @type {Answer[]} */
  #answers = [];
  #typedWords = new TypedWords([]);

  /**
   * @param {Document | ShadowRoot} root What holds the dialog. The dialog may be replaced during a recording.
   * @param {(answers: Answer[]) => void} onFinish
   */
  constructor(root, onFinish) {
    this.root = root;
    this.onFinish = onFinish;
    /** @type {typeof on} */
    const listen = (type, selector, listener) => on(type, selector, listener, root);

    listen("click", "[data-go-to-stage]", (button) => this.#goTo(button.dataset.goToStage));
    listen("click", "[data-say]", (button, { timeStamp }) => this.#add([[button.textContent, timeStamp]]));
    listen("click", "#unsay", () => {
      this.#answers.pop();
      this.show();
    });
    listen("click", "#drop-take", () => this.#close());
    listen("click", "#finish-take", (_, event) => this.#finish(event));
    listen("cancel", "#recorder", (_, event) => this.#finish(event)); // Escape keeps what was said

    listen("input", "#saying", (box, event) => {
      if (event instanceof InputEvent && event.isComposing) this.#typedWords.noteOnsets(box.value, event.timeStamp);
      else this.#takeTyped(event, false);
    });
    listen("compositionend", "#saying", (_, event) => this.#takeTyped(event, false));
    listen("keydown", "#saying", (_, event) => {
      const isComposing = event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE;
      if (event.key === "Enter" && !isComposing) this.#takeTyped(event, true);
    });
  }

  open() {
    this.#typedWords = new TypedWords(JSON.parse(get("#recorder", this.root).dataset.phrases ?? "[]"));
    this.#goTo("study");
  }

  /** Make the dialog show the recording as it stands. */
  show() {
    /** @type {HTMLDialogElement | null} */
    const dialog = find("#recorder", this.root);
    const stage = this.#stage;
    if (!dialog || !stage) {
      dialog?.close();
      return;
    }
    for (const part of all("[data-stage]", dialog)) part.hidden = !part.dataset.stage?.includes(stage);
    for (const word of all("[data-say]", dialog)) word.toggleAttribute("disabled", stage === "study");
    get("#said", dialog).replaceChildren(...this.#answers.map(([text]) => create("li", { textContent: text })));
    get("#unsay", dialog).toggleAttribute("disabled", !this.#answers.length);
    if (!dialog.open) {
      dialog.showModal();
      get("#take-typing", dialog).focus(); // a slide from another origin may not use the attribute autofocus
    }
    if (stage === "typing") this.#box.focus();
  }

  /** @returns {HTMLInputElement} */
  get #box() {
    return get("#saying", this.root);
  }

  /** @param {string | null} stage */
  #goTo(stage) {
    this.#stage = stage;
    this.show();
  }

  /** @param {Answer[]} answers */
  #add(answers) {
    this.#answers.push(...answers);
    this.show();
  }

  /**
   * @param {Event} event
   * @param {boolean} isEntered
   */
  #takeTyped({ timeStamp }, isEntered) {
    const { answers, rest } = this.#typedWords.take(this.#box.value, { now: timeStamp, isEntered });
    if (this.#box.value !== rest) this.#box.value = rest;
    if (answers.length) this.#add(answers);
  }

  /** @param {Event} event */
  #finish(event) {
    this.#takeTyped(event, true);
    if (this.#answers.length) this.onFinish(this.#answers);
    this.#close();
  }

  #close() {
    this.#answers = [];
    this.#box.value = "";
    this.#goTo(null);
  }
}
