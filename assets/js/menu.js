// Each figure's menu: links, pictures and numbers. Downloads are made here, so they work offline too.

const LEAST_PIXELS = 1400; // across a PNG, for a slide

function save(name, blob) {
  const url = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

const arriving = new Map();
function savePiece({ name, data, start, more }) {
  const pieces = [...(start ? arriving.get(name) : []), bytesOf(data)];
  arriving.set(name, more ? pieces : []);
  if (!more) save(name, new Blob(pieces));
}

function linkTo(figure) {
  const query = new URLSearchParams(page.query);
  query.delete("step");
  query.set("figure", figure.number);
  return `${location.origin}${location.pathname}?${query}`;
}

// A link holds no upload or recording, so its slide would show other data.
async function copy(text, figure) {
  const { dataset: said } = byId("notes"), uploaded = new URLSearchParams(page.query).get("list") === "upload";
  const lacks = uploaded ? said.lacksUpload : page.values.sequence === "recorded" && "sequence" in figure.element.dataset && said.lacksRecording;
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false); // there is none over plain http, or in some frames
  if (!copied) note(said.copy, text);
  if (lacks) {
    const offer = figure.element.querySelector("[data-action^=export]")?.cloneNode(true), box = note(lacks);
    offer?.addEventListener("click", () => setTimeout(() => box.remove()));
    if (offer) box.lastChild.before(offer);
  } else if (copied) {
    const box = note(said.copied);
    setTimeout(() => box.remove(), 2500);
  }
}

// The figure's stamp, from app/drawing/stamp.py, with the present values in it.
function stampOf(figure) {
  const { settings, source, invented } = { ...JSON.parse(figure.element.dataset.stamp), ...figure.said };
  const fill = ({ key, text, labels }) => {
    const value = (key === "replay" && figure.replaying && reel.stop) || (page.shown[key] ?? page.values[key]);
    const label = Object.hasOwn(labels, value) ? labels[value] : key !== "word" && Number(value) ? Number(Number(value).toPrecision(6)) : value;
    return label && text.replace("{value}", () => label);
  };
  return { note: [source, ...settings.map((one) => (one.key ? fill(one) : one))].filter(Boolean).join(" · "), invented };
}

// A source's tags name the columns that are the figure's numbers, as against its geometry.
function csvOf(figure) {
  const series = [...figure.sources.values()].map((source) => {
    const { tags } = figure.sources.get(source.name?.replace(/^ghost /, "")) ?? source;
    return [source.name ?? "data", columnsOf(source), tags];
  });
  if (figure.said.table) series.push(["table", figure.said.table, Object.keys(figure.said.table)]);
  const names = [...new Set(series.flatMap(([, , shown]) => shown))], mark = stampOf(figure).invented ? { source: "invented" } : {};
  const cell = (value) => {
    if (typeof value !== "string") return value === undefined || Number.isNaN(value) ? "" : String(value);
    return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
  };
  const rows = series.flatMap(([title, columns, shown]) => {
    const row = (at) => [title, ...names.map((name) => (shown.includes(name) ? columns[name]?.[at] : undefined)), ...Object.values(mark)];
    return Array.from(columns[shown[0]] ?? [], (_, at) => row(at));
  });
  return new Blob(["\ufeff", [["series", ...names, ...Object.keys(mark)], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("")]);
}

async function fileOf(figure, kind) {
  if (kind === "csv") return csvOf(figure);
  const sheet = sheetOf(figure, stampOf(figure));
  if (kind === "svg") return new Blob([svgOf(sheet)], { type: "image/svg+xml" });
  const canvas = await canvasOf(sheet, sheet.width * Math.max(2, Math.ceil(LEAST_PIXELS / sheet.width)));
  return new Promise((resolve) => canvas.toBlob(resolve));
}

document.addEventListener("click", async ({ target }) => {
  for (const menu of all(".menu[open]")) if (!menu.firstElementChild.contains(target)) menu.open = false;
  const kind = target.dataset.menu;
  if (!kind) return;
  target.closest(".menu").firstElementChild.focus();
  const figure = page.figures.get(Number(target.closest("figure").dataset.figure));
  if (kind === "link") return copy(linkTo(figure), figure);
  if (kind === "iframe") {
    const frame = Object.assign(document.createElement("iframe"), { title: figure.element.querySelector(".title").textContent, width: 960, height: 600 });
    return copy(frame.outerHTML.replace("<iframe", () => `<iframe src="${linkTo(figure).replaceAll("&", "&amp;")}" style="border: 0"`), figure);
  }
  if (figure.mounted) save(`trajlift-figure-${figure.number}.${kind}`, await fileOf(figure, kind));
});

document.addEventListener("keydown", ({ key }) => {
  for (const menu of key === "Escape" ? all(".menu[open]") : []) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});
