// Files and folders that are dropped anywhere on a page. A talk goes to the draft, and all else to the drop zone.

import { find } from "../dom.js";

/**
 * @param {(field: HTMLInputElement, files: File[]) => void} send Called with the field that takes them.
 */
export function listenToDrops(send) {
  /** @param {DragEvent} event */
  const fieldFor = (event) => {
    const hasFiles = event.dataTransfer?.types.includes("Files");
    return hasFiles ? /** @type {HTMLInputElement | null} */ (find("#study-file") ?? find("#talk-file")) : null;
  };
  /** @param {boolean} isDropping */
  const outlinePage = (isDropping) => document.documentElement.toggleAttribute("data-dropping", isDropping);

  addEventListener("dragover", (event) => {
    if (outlinePage(Boolean(fieldFor(event)))) event.preventDefault();
  });
  addEventListener("dragleave", () => outlinePage(false));
  addEventListener("drop", async (event) => {
    outlinePage(false);
    const field = fieldFor(event);
    if (!field || !event.dataTransfer) return;
    event.preventDefault();
    const files = await droppedFiles(event.dataTransfer);
    const talkField = /** @type {HTMLInputElement | null} */ (find("#talk-file"));
    if (files.length) send(talkField && (await isTalk(files)) ? talkField : field, files);
  });
}

/**
 * A hierarchy may be a Markdown outline too, but it has no links with settings.
 * @param {File[]} files
 */
async function isTalk([file, ...others]) {
  return (
    !others.length && /\.(md|markdown|qmd)$/i.test(file.name) && /trajlift-talk|[?&]figure=/.test(await file.text())
  );
}

/**
 * The files of a drop, with those of its folders.
 * @param {DataTransfer} transfer
 */
async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return /** @type {File} */ (item.getAsFile());
    // The name of a single folder tells no two files apart.
    return filesIn(/** @type {FileSystemDirectoryEntry} */ (entry), items.length > 1 ? `${entry.name}/` : "");
  });
  return (await Promise.all(found)).flat();
}

/**
 * The files of a folder at any depth, each named by its path. Hidden files and recordings are left out.
 * @param {FileSystemDirectoryEntry} folder
 * @param {string} path
 * @returns {Promise<File[]>}
 */
async function filesIn(folder, path) {
  const files = [];
  for (const entry of await entriesOf(folder)) {
    if (/^(\.|~\$)/.test(entry.name)) continue;
    if (entry.isDirectory) {
      files.push(...(await filesIn(/** @type {FileSystemDirectoryEntry} */ (entry), `${path}${entry.name}/`)));
      continue;
    }
    /** @type {File} */
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    if (!/^(audio|video)\//.test(file.type)) files.push(new File([file], path + file.name));
  }
  return files;
}

/**
 * A folder's entries, in the order of their names and numbers. The browser hands them out in batches.
 * @param {FileSystemDirectoryEntry} folder
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    entries.push(...batch);
  }
}
