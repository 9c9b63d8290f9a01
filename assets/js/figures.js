// Puts a figure's Bokeh document on the page, and applies frames to it. No maths happens here.

const bytesOf = (base64) => {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
};
const decode = (column) => (typeof column === "string" ? new Float64Array(bytesOf(column).buffer) : column);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const sleep = (delay) => new Promise((done) => setTimeout(done, delay));
const byId = (id) => document.getElementById(id);

// Sets some columns of some sources, in Bokeh's own way. repaint.js may offer a figure a faster one.
const paintPlainly = (changes) => changes.forEach((columns, source) => (source.data = { ...columnsOf(source), ...columns }));
let shortCut = () => null;

class Figure {
  constructor(element) {
    this.element = element;
    this.number = Number(element.dataset.figure);
    this.eager = element.dataset.eager === "1";
    this.visible = undefined; // until an observer has looked
    this.near = this.mounted = this.replaying = false;
    this.version = -1; // of the state that it shows
    this.views = [];
    this.sources = new Map();
    this.received = new Map();
    this.said = {}; // its sentences and its table
  }

  async mount(drawing) {
    const json = JSON.parse(drawing), places = all(".plot", this.element);
    const ids = json.roots.map((root) => root.id);
    const item = { docid: "figure", root_ids: ids, roots: Object.fromEntries(ids.map((id, at) => [id, places[at]])) };
    const [views] = await Bokeh.embed.embed_items({ figure: json }, [item]);
    this.document = [...views][0].model.document;
    this.views = this.document.roots().map((root) => views.get(root));
    for (const model of this.document.all_models) {
      if (model.type === "ColumnDataSource") this.sources.set(model.name ?? model.id, model);
    }
    this.paint = shortCut(this.views) ?? paintPlainly;
    this.element.dataset.paint = this.paint === paintPlainly ? "plain" : "short-cut";
    this.views.forEach(addFits);
    for (const place of places) place.classList.add("drawn");
    this.mounted = true;
  }

  // Parts of a frame may fill different columns of one source, so each source is set once, after all of them.
  async apply(parts) {
    const changed = new Map(), sentences = [];
    for (const [name, value] of parts.flatMap(Object.entries)) {
      if (typeof value === "string" || name === "table") {
        sentences.push([name, value]);
        continue;
      }
      const source = this.sources.get(name);
      for (const [key, column] of source ? Object.entries(value) : []) {
        const slot = `${name}\n${key}`;
        if (this.received.get(slot) === column) continue;
        this.received.set(slot, column);
        changed.set(source, { ...changed.get(source), [key]: decode(column) });
      }
    }
    await this.paint(changed);
    for (const [name, value] of sentences) this.write(name, value);
  }

  write(name, value) {
    this.said[name] = value;
    const slot = this.element.querySelector(`[data-slot="${name}"]`);
    if (!slot) return;
    if (name === "apply") return void ([slot.dataset.set, slot.disabled] = [value, !value]);
    if (typeof value === "string") {
      if (slot.textContent !== value) slot.textContent = value;
      return;
    }
    const columns = Object.values(value);
    slot.replaceChildren();
    columns[0].forEach((_, at) => {
      const row = slot.insertRow();
      for (const column of columns) row.insertCell().textContent = column[at];
    });
  }

  remove() {
    if (!this.mounted) return;
    this.document.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(this.document), 1);
  }
}

const columnsOf = (source) => (source.data instanceof Map ? Object.fromEntries(source.data) : source.data);
