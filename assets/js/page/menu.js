// Each figure's menu: links, pictures and numbers. The files are made in the browser, so that they work offline too.

import { all, create, find, get, on } from "../dom.js";
import { csvOf } from "../plot/csv.js";
import { saveFile } from "./downloads.js";
import { pictureOf } from "./menu-pictures.js";
import { addNote } from "./notes.js";
import { page } from "./state.js";

/** @import { FigureView } from "../plot/figure.js" */
/**
 * How app/drawing/provenance.py words one setting: the `text` around its value, and `labels` for some values.
 * @typedef {object} SettingPattern
 * @property {string} key
 * @property {string} text
 * @property {Record<string, string>} labels
 * @property {boolean} numeric
 * @property {boolean} as_written Whether to take the value as a link writes it, and not as it is shown.
 */

const COPIED_NOTE_MILLISECONDS = 2500;

export function listenToMenus() {
  on("click", "*", (element) => {
    for (const menu of all(".menu[open]")) {
      const staysOpenFor = menu.matches(".drawer") ? menu : get("summary", menu);
      if (!staysOpenFor.contains(element) || element.matches("[data-closes]")) menu.removeAttribute("open");
    }
  });
  on("keydown", "*", (_, { key }) => {
    for (const menu of key === "Escape" ? all(".menu[open]") : []) {
      menu.removeAttribute("open");
      get("summary", menu).focus();
    }
  });
  on("click", "[data-closes]", (button) => get("summary", button.closest(".menu")).focus());
  on("click", "[data-menu]", async (button) => {
    get("summary", button.closest(".menu")).focus();
    const figure = page.figures.get(Number(button.closest("figure")?.dataset.figure));
    const [kind, shape] = button.dataset.menu.split("-");
    if (!figure) copyLink(`${location.origin}${location.pathname}?${page.query}`, get("main"));
    else if (kind === "link") copyLink(linkTo(figure), figure.element);
    else if (kind === "iframe") copyLink(iframeCodeFor(figure), figure.element);
    else if (figure.mounted) await download(figure, kind, shape);
  });
}

/** @param {FigureView} figure */
function linkTo(figure) {
  const query = new URLSearchParams(page.query);
  query.delete("enlarged");
  if (query.get("page") === "explore") query.delete("page");
  query.set("figure", String(figure.number));
  return `${location.origin}${location.pathname}?${query}`;
}

/** @param {FigureView} figure */
function iframeCodeFor(figure) {
  // The address is added as text, because a real frame would be given one to load.
  const frame = create("iframe", {
    title: get(".title", figure.element).textContent ?? "",
    width: "960",
    height: "600",
  });
  const source = linkTo(figure).replaceAll("&", "&amp;");
  return frame.outerHTML.replace("<iframe", () => `<iframe src="${source}" style="border: 0"`);
}

/**
 * A link holds no upload and no recording. If a figure shows one, this is the warning to give.
 * @param {HTMLElement} shown A figure, or an element with several.
 */
function warningAboutLink(shown) {
  const { lacksUpload, lacksRecording } = get("#notes").dataset;
  if (new URLSearchParams(page.query).get("list") === "upload") return lacksUpload;
  const showsSequence = shown.matches("[data-sequence], :has([data-sequence])");
  return page.values.sequence === "recorded" && showsSequence ? lacksRecording : undefined;
}

/**
 * @param {string} text
 * @param {{ quietly?: boolean }} [options] Whether to give no note if it works.
 */
export async function copyText(text, { quietly = false } = {}) {
  const { copy: copyThis = "", copied = "" } = get("#notes").dataset;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    addNote(copyThis, text); // there is no clipboard over plain http, or in some frames
    return;
  }
  if (quietly) return;
  const note = addNote(copied);
  setTimeout(() => note.remove(), COPIED_NOTE_MILLISECONDS);
}

/**
 * @param {string} text
 * @param {HTMLElement} shown What it is a link to.
 */
async function copyLink(text, shown) {
  const warning = warningAboutLink(shown);
  await copyText(text, { quietly: Boolean(warning) });
  if (!warning) return;
  const note = addNote(warning);
  const offlineButton = find("[data-action^=export]", shown)?.cloneNode(true);
  offlineButton?.addEventListener("click", () => setTimeout(() => note.remove()));
  if (offlineButton) note.lastChild?.before(offlineButton);
}

/** @param {SettingPattern} pattern */
function describeSetting({ key, text, labels, numeric, as_written: asWritten }) {
  const value = page.playing[key] ?? (asWritten ? undefined : page.shown[key]) ?? page.values[key];
  let label = numeric && value ? String(Number(Number(value).toPrecision(6))) : value;
  if (Object.hasOwn(labels, value)) label = labels[value];
  return label && text.replace("{value}", () => label);
}

/**
 * The small print of a picture, with the present values in it, and whether the figure's data are invented.
 * @param {FigureView} figure
 */
function provenanceOf(figure) {
  /** @type {{ settings: (string | SettingPattern)[], source: string, invented: unknown }} */
  const { settings, source, invented } = { ...JSON.parse(figure.element.dataset.provenance ?? ""), ...figure.texts };
  const described = settings.map((setting) => (typeof setting === "string" ? setting : describeSetting(setting)));
  return { note: [source, ...described].filter(Boolean).join(" · "), invented: Boolean(invented) };
}

/**
 * @param {FigureView} figure
 * @param {string} kind "csv", "svg" or "png".
 * @param {string} [shape] Of a picture, if it is not as on screen.
 */
async function download(figure, kind, shape) {
  const { note, invented } = provenanceOf(figure);
  const name = `trajlift-figure-${figure.number}${shape ? `-${shape}` : ""}.${kind}`;
  if (kind === "csv") saveFile(name, new Blob([csvOf(figure, invented)]));
  else saveFile(name, await pictureOf(figure, { kind, shape: shape ?? "screen", note }));
}
