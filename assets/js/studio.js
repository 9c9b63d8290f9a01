// What app/pictures/studio.py calls to have a figure drawn, in a page that nobody sees.

const { margin } = JSON.parse(byId("boot").textContent);
const base64Of = (canvas) => canvas.toDataURL().split(",")[1];
let figure, film;
pressed = true; // as in a drag, axes keep their first fit
Bokeh.set_log_level("warn");

async function painted() {
  await new Promise(requestAnimationFrame);
  await Promise.all(figure.views.map((view) => view.ready));
}

window.studio = {
  async mount(html, drawing, frames) {
    figure?.remove();
    byId("page").innerHTML = html;
    figure = new Figure(document.querySelector("figure"));
    await figure.mount(drawing);
    await figure.apply(frames);
    await painted();
    await painted();
  },
  png: async (note, pixels) => base64Of(await canvasOf(sheetOf(figure, { note, margin }), pixels)),
  svg: (note, width, unit) => svgOf(sheetOf(figure, { note, margin }), width, unit),

  // Every frame is as tall as the one with the longest note.
  startFilm(notes, pixels) {
    const height = Math.max(...notes.map((note) => sheetOf(figure, { note, margin }).height));
    const scale = pixels / sheetOf(figure, { note: "", margin }).width;
    film = Object.assign(document.createElement("canvas"), { width: pixels, height: 2 * Math.ceil((scale * height) / 2) }).getContext("2d", { alpha: false });
    film.scale(scale, scale);
  },

  // From the plots' own canvases, which is many times quicker than by way of SVG.
  async frame(frames, note, value) {
    await figure.apply(frames);
    await painted();
    const { plots, texts, paper, font } = sheetOf(figure, { note, value, margin });
    film.fillStyle = paper;
    film.fillRect(0, 0, 1e5, 1e5);
    for (const { view, x, y, width, height } of plots) film.drawImage(view.export("png").canvas, x, y, width, height);
    for (const { text, x, y, size, colour, weight, end } of texts) {
      Object.assign(film, { font: `${weight} ${size}px ${font}`, fillStyle: colour, textAlign: end ? "right" : "left" }).fillText(text, x, y);
    }
    return base64Of(film.canvas);
  },
};
