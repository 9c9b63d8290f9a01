// A short cut through BokehJS 3.9: it paints new data on an unchanged plot without measuring the axes again.
// It uses internals of Bokeh's views, and steps aside if any is missing. docs/development.md has more.

import { columnsOf } from "./columns.js";

/** @typedef {Map<BokehModel, Record<string, unknown>>} Changes New columns, by data source. */

// Bokeh keeps these variants of every glyph. No figure of ours shows them.
const UNUSED_GLYPHS = ["selection_glyph", "nonselection_glyph", "muted_glyph", "decimated_glyph"];
const GLYPH_STEPS = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"];
const RENDERER_INTERNALS = ["update_data", "set_data", "update_position", "request_paint"];
const PLOT_INTERNALS = [
  "renderer_views",
  "element_views",
  "invalidate_painters",
  "schedule_paint",
  "paint",
  "_needs_layout",
  "_render_count",
  "is_displayed",
  "repainted",
];

/** @type {WeakMap<BokehView, string[]>} */
const columnsByRenderer = new WeakMap();
/** @type {WeakSet<BokehView>} Renderers whose data changed while their plot was hidden, as a tile hides some. */
const behind = new WeakSet();

function doNothing() {}

/**
 * For plots whose data the page sets itself.
 * @param {BokehView[]} plots
 * @returns {((changes: Changes) => Promise<void>) | null} A function that paints, unless an internal is missing.
 */
export function fastPainter(plots) {
  if (!plots.every(hasAllInternals)) return null;
  for (const renderer of plots.flatMap(liveRenderers)) skipUnusedWork(renderer);
  for (const plot of plots) plot.repainted.connect(() => catchUp(plot));
  return (changes) => repaint(plots, changes);
}

/**
 * For a plot whose data arrive through Bokeh, as a Panel component's do.
 * @param {BokehView} plot
 */
export function speedUpUpdates(plot) {
  if (!hasAllInternals(plot)) return;
  for (const renderer of liveRenderers(plot)) {
    skipUnusedWork(renderer);
    updateOncePerChange(renderer);
  }
}

/** @param {BokehView} plot */
function hasAllInternals(plot) {
  /** @type {(view: BokehView, names: string[]) => boolean} */
  const has = (view, names) => names.every((name) => view?.[name] !== undefined);
  if (!has(plot, PLOT_INTERNALS) || !has(plot._range_manager, ["update_dataranges"])) return false;
  return liveRenderers(plot).every(
    (renderer) => has(renderer, RENDERER_INTERNALS) && UNUSED_GLYPHS.every((name) => has(renderer[name], GLYPH_STEPS)),
  );
}

/**
 * The renderers whose data change. Python puts those on the overlay canvas.
 * @param {BokehView} plot
 * @returns {BokehView[]}
 */
function liveRenderers(plot) {
  return [...plot.renderer_views.values()].filter((view) => view.glyph && view.model.level === "overlay");
}

/** @param {BokehView} plot */
function hasAutomaticRange(plot) {
  return [plot.model.x_range, plot.model.y_range].some((range) => range.type !== "Range1d");
}

/**
 * No figure zooms or attaches elements to its marks. So a renderer need not leave out marks that are out of view,
 * restyle its own element, or keep its unused glyphs up to date. Marks that only carry tooltips need no paint.
 * @param {BokehView} renderer
 */
function skipUnusedWork(renderer) {
  renderer.glyph._mask_data = null;
  renderer.update_position = doNothing;
  if (renderer.model.tags.includes("unpainted")) renderer._paint = doNothing;
  for (const name of UNUSED_GLYPHS) {
    for (const step of GLYPH_STEPS) renderer[name][step] = doNothing;
    renderer[name].paint = (/** @type {unknown[]} */ ...given) => renderer.glyph.paint(...given);
  }
}

/**
 * One change of data sends a renderer several signals, and each would measure the axes again.
 * @param {BokehView} renderer
 */
function updateOncePerChange(renderer) {
  const plot = renderer.plot_view;
  let isWaiting = false;
  renderer.update_data = async () => {
    if (isWaiting) return;
    isWaiting = true;
    await Promise.resolve(); // the other signals arrive meanwhile
    isWaiting = false;
    await renderer.set_data();
    if (!hasAutomaticRange(plot)) plot.invalidate_dataranges = false;
    renderer.request_paint();
  };
}

/** @param {BokehView} renderer */
function columnsUsedBy(renderer) {
  let names = columnsByRenderer.get(renderer);
  if (!names) {
    const specs = [...renderer.glyph.model]
      .filter((property) => !property.is_unset)
      .map((property) => property.get_value());
    names = specs.map((spec) => spec?.field ?? spec?.expr?.field).filter(Boolean);
    columnsByRenderer.set(renderer, names);
  }
  return names;
}

/**
 * Set some columns of some sources, and at once paint the glyphs that use them.
 * @param {BokehView[]} plots
 * @param {Changes} changes
 */
async function repaint(plots, changes) {
  const renderers = plots.flatMap(liveRenderers);
  for (const renderer of renderers) renderer.update_data = doNothing;
  for (const [source, columns] of changes) {
    source.setv({ data: { ...columnsOf(source), ...columns } }, { check_eq: false });
  }
  for (const renderer of renderers) delete renderer.update_data;

  const changed = renderers.filter((renderer) => {
    const columns = changes.get(renderer.model.data_source);
    return columns && renderer.model.visible && columnsUsedBy(renderer).some((name) => name in columns);
  });
  for (const renderer of changed) {
    if (renderer.plot_view.is_displayed) await renderer.set_data();
    else behind.add(renderer);
  }
  for (const plot of plots) {
    const own = changed.filter((renderer) => renderer.plot_view === plot);
    if (own.length && plot.is_displayed) paintRenderers(plot, own);
  }
}

/** @param {BokehView} plot One that has just been painted, and so is not hidden. */
function catchUp(plot) {
  for (const renderer of plot.renderer_views.values()) if (behind.delete(renderer)) renderer.update_data();
}

/**
 * @param {BokehView} plot
 * @param {BokehView[]} renderers
 */
function paintRenderers(plot, renderers) {
  if (hasAutomaticRange(plot)) plot._range_manager.update_dataranges();
  plot.invalidate_dataranges = false;
  plot.invalidate_painters(...renderers);
  if (plot._needs_layout || !plot._render_count) {
    plot.schedule_paint();
    return;
  }
  for (const element of plot.element_views) element.reposition = doNothing;
  plot.paint();
  for (const element of plot.element_views) delete element.reposition;
}
