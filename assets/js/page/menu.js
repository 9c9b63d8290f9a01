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
 * @typedef {{ key: string, text: string, labels: Record<string, string>, numeric: boolean }} SettingPattern
 */

const COPIED_NOTE_MILLISECONDS = 2500;

export function listenToMenus() {
  on("click", "*", (element) => {
    for (const menu of all(".menu[open]")) if (!get("summary", menu).contains(element)) menu.removeAttribute("open");
  });
  on("keydown", "*", (_, { key }) => {
    for (const menu of key === "Escape" ? all(".menu[open]") : []) {
      menu.removeAttribute("open");
      get("summary", menu).focus();
    }
  });
  on("click", "[data-menu]", async (button) => {
    get("summary", button.closest(".menu")).focus();
    const figure = page.figures.get(Number(button.closest("figure").dataset.figure));
    const [kind, shape] = button.dataset.menu.split("-");
    if (!figure) return;
    if (kind === "link") copy(linkTo(figure), figure);
    else if (kind === "iframe") copy(iframeCodeFor(figure), figure);
    else if (figure.mounted) await download(figure, kind, shape);
  });
}

/** @param {FigureView} figure */
function linkTo(figure) {
  const query = new URLSearchParams(page.query);
  query.delete("step");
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
 * A link holds no upload and no recording. If the figure shows one, this is the warning to give.
 * @param {FigureView} figure
 */
function warningAboutLink(figure) {
  const { lacksUpload, lacksRecording } = get("#notes").dataset;
  if (new URLSearchParams(page.query).get("list") === "upload") return lacksUpload;
  const showsRecording = page.values.sequence === "recorded" && "sequence" in figure.element.dataset;
  return showsRecording ? lacksRecording : undefined;
}

/**
 * @param {string} text
 * @param {FigureView} figure
 */
async function copy(text, figure) {
  const { copy: copyThis = "", copied = "" } = get("#notes").dataset;
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    isCopied = false; // there is no clipboard over plain http, or in some frames
    addNote(copyThis, text);
  }
  const warning = warningAboutLink(figure);
  if (warning) {
    const note = addNote(warning);
    const offlineButton = find("[data-action^=export]", figure.element)?.cloneNode(true);
    offlineButton?.addEventListener("click", () => setTimeout(() => note.remove()));
    if (offlineButton) note.lastChild?.before(offlineButton);
  } else if (isCopied) {
    const note = addNote(copied);
    setTimeout(() => note.remove(), COPIED_NOTE_MILLISECONDS);
  }
}

/** @param {SettingPattern} pattern */
function describeSetting({ key, text, labels, numeric }) {
  const value = page.playing[key] ?? page.shown[key] ?? page.values[key];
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
