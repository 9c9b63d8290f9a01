// Turns the Bokeh document of a figure on the page into that of its picture, before anything is drawn.

import { FONT, SMALLEST_TYPE } from "./text.js";

const LARGER_TYPE = 12; // for all that is at least this large on the page

/**
 * The picture has its own font in two sizes, and no controls. Its plots' headings and legends are hidden, because
 * plot.js sets them above each plot, where they can wrap and cover no data.
 * @param {string} drawing A Bokeh document as JSON.
 * @param {number} zoom The factor on all the sizes in that document.
 * @returns {string}
 */
export function restyled(drawing, zoom) {
  /** @param {string} size */
  const typeSize = (size) => {
    const isLarger = Number.parseFloat(size) >= LARGER_TYPE * zoom - 0.1;
    return `${((isLarger ? LARGER_TYPE : SMALLEST_TYPE) * zoom).toFixed(1)}px`;
  };
  return JSON.stringify(JSON.parse(drawing), (_, value) => {
    if (value?.type !== "object" || !value.attributes) return value;
    const attributes = { ...value.attributes };
    for (const name of Object.keys(attributes)) {
      if (name.endsWith("text_font")) attributes[name] = changed(attributes[name], () => FONT);
      if (name.endsWith("text_font_size")) attributes[name] = changed(attributes[name], typeSize);
    }
    const tags = attributes.tags ?? [];
    const isForPage = ["legend", "handle", "page only"].some((tag) => tags.includes(tag));
    if (value.name === "Title" || isForPage) attributes.visible = false;
    if (tags.includes("picture only")) attributes.visible = true;
    if (typeof attributes.axis_label === "string") {
      const text = attributes.axis_label;
      attributes.axis_label = { type: "object", name: "PlainText", id: `${value.id}-title`, attributes: { text } };
    }
    return { ...value, attributes };
  });
}

/**
 * A property is a bare string on an axis, and a wrapped value on a glyph. One that names a column is left alone.
 * @param {any} property
 * @param {(text: string) => string} change
 */
function changed(property, change) {
  if (typeof property === "string") return change(property);
  return property.type === "value" ? { ...property, value: change(property.value) } : property;
}
