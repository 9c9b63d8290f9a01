// Enlarges or shrinks a figure's type, dots and lines, for a place of another size than the page's column.

/** @import { FigureView } from "./figure.js" */

// Each property of a Bokeh model that is a length on the screen.
const LENGTHS =
  /^(size|[xy]_offset|padding|min_border.*|.*(font_size|line_width|standoff|tick_out)|(glyph|label)_(width|height))$/;

/** @type {WeakMap<FigureView, { factor: number, original: [BokehModel, [string, unknown][]][] }>} */
const enlarged = new WeakMap();

/**
 * @param {FigureView} figure
 * @param {number} factor Relative to the figure as Python drew it.
 */
export function enlargeMarks(figure, factor) {
  const before = enlarged.get(figure);
  if ((before?.factor ?? 1) === factor) return;
  const original = before?.original ?? [...figure.document.all_models].map((model) => [model, lengthsOf(model)]);
  enlarged.set(figure, { factor, original });

  const Transform = Bokeh.Models.get("CustomJSTransform");
  const transform = new Transform({
    func: `return x * ${factor}`,
    v_func: `return Float64Array.from(xs, (x) => x * ${factor})`,
  });

  /**
   * A length may be a number, text such as "11px", a list, a column's name, or a wrapped value.
   * @param {any} length
   * @returns {any}
   */
  function enlarge(length) {
    if (typeof length === "number") return length * factor;
    if (typeof length === "string")
      return length.replace(/^[\d.]+(?=p[xt]$)/, (size) => (Number(size) * factor).toFixed(1));
    if (Array.isArray(length)) return length.map((item) => Math.round(enlarge(item)));
    if (length?.field) return { ...length, transform };
    return length?.value ? { ...length, value: enlarge(length.value) } : length;
  }

  for (const [model, lengths] of original) {
    const values = lengths.map(([name, length]) => {
      const value = enlarge(length);
      const mustBeWhole = typeof value === "number" && !name.endsWith("line_width");
      return [name, mustBeWhole ? Math.round(value) : value];
    });
    model.setv(Object.fromEntries(values));
  }
  for (const view of figure.views) view.invalidate_layout();
}

/**
 * @param {BokehModel} model
 * @returns {[string, unknown][]}
 */
function lengthsOf(model) {
  const properties = [...model].filter((property) => !property.is_unset && LENGTHS.test(property.attr));
  return properties.map((property) => [property.attr, property.get_value()]);
}
