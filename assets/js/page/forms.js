// Buttons, forms and file fields that ask the server to do something.

import { find, on } from "../dom.js";
import { listenToDrops } from "./drop.js";
import { sendAction, showActivity } from "./requests.js";
import { addUpload } from "./uploads.js";

const SEND_AFTER_TYPING = 300; // milliseconds

/** @param {HTMLFormElement | null} form */
function fieldsOf(form) {
  const entries = form ? [...new FormData(form)] : [];
  return Object.fromEntries(entries.filter(([, value]) => typeof value === "string"));
}

/**
 * @param {string} name The action that takes the files.
 * @param {File[]} files
 * @param {Parameters<typeof addUpload>[1]} options
 */
async function sendFiles(name, files, options) {
  showActivity("busy");
  sendAction({ name, upload: await addUpload(files, options) });
}

/**
 * @param {HTMLInputElement} field
 * @param {File[]} files
 */
function sendThroughField(field, files) {
  return sendFiles(field.dataset.upload ?? "", files, { limit: Number(field.dataset.limit) });
}

export function listenToForms() {
  listenToDrops(sendThroughField);

  on("submit", "form[data-action]", (form, event) => {
    event.preventDefault();
    /** @type {HTMLTextAreaElement | null} */
    const text = find("textarea", form);
    if (text) sendFiles(form.dataset.action, [new File([text.value], "text")], { typed: true });
    else sendAction({ ...fieldsOf(form), name: form.dataset.action });
  });

  on("click", "button[data-action]", (button) => {
    sendAction({ ...fieldsOf(button.form), name: button.dataset.action, value: button.value });
  });

  on("change", "form[data-live]", (form) => sendAction({ ...fieldsOf(form), name: form.dataset.live }));

  let timer = 0;
  on("input", "form[data-as-typed]", (form) => {
    clearTimeout(timer);
    timer = setTimeout(
      () => form.isConnected && form.dispatchEvent(new Event("change", { bubbles: true })),
      SEND_AFTER_TYPING,
    );
  });

  on("change", "input[data-upload]", async (field) => {
    if (!field.files.length) return;
    await sendThroughField(field, [...field.files]);
    field.value = ""; // so that choosing the same file again is a change
  });
}
