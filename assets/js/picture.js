// A figure as a picture: its title, plots and table, over a note of what it shows.

const SVG = "http://www.w3.org/2000/svg";
const ruler = document.createElement("canvas").getContext("2d");

// Lines break between settings where they can, and otherwise between words or characters.
function wrapped(text, width, font) {
  ruler.font = font;
  const fits = (line) => ruler.measureText(line).width <= width, lines = [""];
  const split = (pieces, at) => pieces.flatMap((piece) => (fits(piece) ? [piece] : piece.split(at)));
  for (const piece of [/(?<= · )/, /(?<= )/, /(?:)/u].reduce(split, [text])) {
    if (fits(lines.at(-1) + piece)) lines.push(lines.pop() + piece);
    else lines.push(piece);
  }
  return lines.map((line) => line.replace(/ (· )?$/, ""));
}

// Where everything goes, in CSS pixels. `value` is the one that moves in a film.
function sheetOf(figure, { note, value, margin = 8 }) {
  const { element } = figure, frame = element.querySelector(".plots").getBoundingClientRect(), title = element.querySelector(".title");
  const { color: ink, backgroundColor: paper, fontFamily: font } = getComputedStyle(document.body);
  const size = parseFloat(getComputedStyle(title).fontSize), muted = getComputedStyle(element.querySelector("figcaption")).color;
  const texts = [], width = Math.round(frame.width) + 2 * margin;
  let y = margin - 0.3 * size;
  const put = (text, style) => texts.push({ text, x: margin, y, size, colour: ink, weight: 400, ...style });
  const flow = (text, room, style = { size }) => {
    for (const line of wrapped(text, room, `${style.size}px ${font}`)) {
      y += 1.35 * style.size;
      put(line, style);
    }
  };
  const heading = `${title.firstChild.textContent}\u2002·\u2002${title.lastChild.textContent.trim()}`;
  flow(heading, frame.width - (value === undefined ? 0 : 10 * size));
  if (value) put(value, { x: width - margin, y: texts[0].y, end: true, weight: 600, size: 1.15 * size });
  y += 0.7 * size;
  const plots = figure.views.map((view) => {
    const { left, top, width, height } = view.el.getBoundingClientRect();
    return { view, x: margin + left - frame.left, y: y + top - frame.top, width, height };
  });
  y += frame.height;
  for (const { cells, rowIndex } of all("tr", element)) {
    y += 1.45 * size;
    for (const cell of cells) put(cell.textContent, { x: margin + cell.offsetLeft, size: 0.9 * size, weight: rowIndex ? 400 : 600 });
  }
  y += 0.4 * size;
  flow(note, frame.width, { size: 0.8 * size, colour: muted });
  const about = { title: title.textContent, desc: element.querySelector("[data-slot=caption]").textContent };
  return { plots, texts, about, paper, font, width, height: Math.ceil(y + margin) };
}

function svgOf({ plots, texts, about, paper, font, width, height }, shown = width, unit = "") {
  const make = (tag, attributes, text = "") => {
    const element = Object.assign(document.createElementNS(SVG, tag), { textContent: text });
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const svg = make("svg", { width: shown + unit, height: Number(((shown * height) / width).toFixed(3)) + unit, viewBox: `0 0 ${width} ${height}` });
  svg.append(make("title", {}, about.title), make("desc", {}, about.desc), make("rect", { width, height, fill: paper }));
  for (const { view, x, y } of plots) {
    const group = make("g", { transform: `translate(${x} ${y})` });
    group.append(...view.export("svg").canvas.childNodes);
    svg.append(group);
  }
  for (const outline of all("text[fill=none]", svg)) outline.remove(); // Bokeh gives each label an unseen twin
  for (const { text, x, y, size, colour, weight } of texts) {
    svg.append(make("text", { x, y, fill: colour, "font-family": font, "font-size": size, "font-weight": weight }, text));
  }
  // A word may hold a control character, which XML cannot.
  return new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\v\f\x0e-\x1f]/g, "\ufffd");
}

// By way of the SVG, so that it is sharp whatever this screen is.
async function canvasOf(sheet, pixels) {
  const src = URL.createObjectURL(new Blob([svgOf(sheet, pixels)], { type: "image/svg+xml" }));
  const image = Object.assign(new Image(), { src });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: Math.floor((pixels * sheet.height) / sheet.width) });
  canvas.getContext("2d").drawImage(image, 0, 0);
  URL.revokeObjectURL(src);
  return canvas;
}
