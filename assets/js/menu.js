// Each figure's menu: links, pictures and numbers. Downloads are made here, so they work offline too.

const SVG = "http://www.w3.org/2000/svg", TITLE = 30; // pixels above the plots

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

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    const box = note(byId("notes").dataset.copied);
    setTimeout(() => box.remove(), 2500);
  } catch {
    note(byId("notes").dataset.copy, text); // there is no clipboard over plain http, or in some frames
  }
}

function sheet(figure) {
  const frame = figure.element.querySelector(".plots").getBoundingClientRect();
  const { color, backgroundColor } = getComputedStyle(document.body);
  const plots = figure.views.map((view) => {
    const { left, top, width, height } = view.el.getBoundingClientRect();
    return { view, x: left - frame.left, y: top - frame.top + TITLE, width, height };
  });
  const title = figure.element.querySelector(".title").textContent;
  return { plots, title, color, backgroundColor, width: Math.ceil(frame.width), height: Math.ceil(frame.height) + TITLE };
}

function svgOf(figure) {
  const { plots, title, color, backgroundColor, width, height } = sheet(figure);
  const make = (tag, attributes, text = "") => {
    const element = Object.assign(document.createElementNS(SVG, tag), { textContent: text });
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const svg = make("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  svg.append(
    make("title", {}, title),
    make("desc", {}, figure.element.querySelector("[data-slot=caption]").textContent),
    make("rect", { width, height, fill: backgroundColor }),
    make("text", { x: 6, y: 19, fill: color, "font-family": "sans-serif", "font-size": 14 }, title),
  );
  for (const { view, x, y } of plots) {
    const group = make("g", { transform: `translate(${x} ${y})` });
    group.append(...view.export("svg").canvas.childNodes);
    svg.append(group);
  }
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

// The SVG is drawn at twice its size, and at least 1,400 pixels wide, which is sharp on a slide whatever this screen is.
async function pngOf(figure) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svgOf(figure)) });
  await image.decode();
  const scale = Math.max(2, Math.ceil(1400 / image.width));
  const canvas = Object.assign(document.createElement("canvas"), { width: scale * image.width, height: scale * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// A source's tags name the columns that are the figure's numbers, as against its geometry.
function csvOf(figure) {
  const sources = [...figure.sources.values()].filter((source) => source.tags.length);
  const names = [...new Set(sources.flatMap((source) => source.tags))];
  const cell = (value) => {
    if (typeof value !== "string") return value === undefined || Number.isNaN(value) ? "" : String(value);
    return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
  };
  const rows = sources.flatMap((source) => {
    const columns = columnsOf(source);
    const row = (at) => [source.name ?? "data", ...names.map((name) => (source.tags.includes(name) ? columns[name]?.[at] : undefined))];
    return Array.from(columns[source.tags[0]] ?? [], (_, at) => row(at));
  });
  return new Blob(["\ufeff", [["series", ...names], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("")]);
}

document.addEventListener("click", async ({ target }) => {
  for (const menu of all(".menu[open]")) if (!menu.firstElementChild.contains(target)) menu.open = false;
  const kind = target.dataset.menu;
  if (!kind) return;
  target.closest(".menu").firstElementChild.focus();
  const figure = page.figures.get(Number(target.closest("figure").dataset.figure));
  if (kind === "link") return copy(linkTo(figure));
  if (kind === "iframe") {
    const frame = Object.assign(document.createElement("iframe"), { title: figure.element.querySelector(".title").textContent, width: 960, height: 600 });
    return copy(frame.outerHTML.replace("<iframe", () => `<iframe src="${linkTo(figure).replaceAll("&", "&amp;")}" style="border: 0"`));
  }
  if (figure.mounted) save(`trajlift-figure-${figure.number}.${kind}`, await { svg: svgOf, png: pngOf, csv: csvOf }[kind](figure));
});

document.addEventListener("keydown", ({ key }) => {
  for (const menu of key === "Escape" ? all(".menu[open]") : []) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});
