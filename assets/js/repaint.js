// A short cut through BokehJS 3.9 for new data on an unchanged plot; docs/performance.md has what it saves.
// It leans on Bokeh's views, and steps aside if any hook is missing. TRAJLIFT_PLAIN=repaint leaves it out.

const nothing = () => {};
const SPARES = ["selection", "nonselection", "muted", "decimated"].map((name) => `${name}_glyph`);
const STEPS = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"];
const PLOT_HOOKS = ["renderer_views", "element_views", "invalidate_painters", "schedule_paint", "paint", "_needs_layout", "_render_count"];
const has = (view, hooks) => hooks.every((hook) => view?.[hook] !== undefined);

// It gives a function that applies changes. With `bySignal`, they come through Bokeh, as a component's do.
shortCut = (plots, { bySignal } = {}) => {
  const plotFits = (plot) => has(plot, PLOT_HOOKS) && has(plot._range_manager, ["update_dataranges"]);
  const rendererFits = (view) => has(view, ["update_data", "set_data", "update_position", "request_paint"]) && SPARES.every((spare) => has(view[spare], STEPS));
  if (!plots.every(plotFits) || !plots.flatMap(glyphRenderers).every(rendererFits)) return null;
  plots.forEach(lighten);
  if (bySignal) plots.flatMap(glyphRenderers).forEach(updateOnce);
  return (changes) => repaint(plots, changes);
};

// No figure here zooms, pins elements to its marks, or shows them selected, muted or decimated. So a renderer
// need not cull marks, restyle its own element, or keep its four spare glyphs up to date.
function lighten(plot) {
  for (const renderer of glyphRenderers(plot)) {
    renderer.glyph._mask_data = null;
    renderer.update_position = nothing;
    for (const spare of SPARES) {
      for (const step of STEPS) renderer[spare][step] = nothing;
      renderer[spare].paint = (context, rows) => renderer.glyph.paint(context, rows);
    }
  }
}

// One change of data sends a renderer several signals, and each would measure the axes again.
function updateOnce(renderer) {
  const plot = renderer.plot_view;
  renderer.update_data = async () => {
    if (renderer.due) return;
    await (renderer.due = true);
    renderer.due = false;
    await renderer.set_data();
    if (!stretches(plot)) plot.invalidate_dataranges = false;
    renderer.request_paint();
  };
}

const stretches = (plot) => [plot.model.x_range, plot.model.y_range].some((range) => range.type !== "Range1d");
const glyphRenderers = (plot) => [...plot.renderer_views.values()].filter((view) => view.glyph && view.model.level === "overlay");

function columnsUsedBy(renderer) {
  const specs = [...renderer.glyph.model].filter((property) => !property.is_unset).map((property) => property.get_value());
  return specs.map((spec) => spec?.field ?? spec?.expr?.field).filter(Boolean);
}

// Set some columns of some sources, and paint the glyphs that use them at once, without measuring the axes again.
async function repaint(plots, changes) {
  const renderers = plots.flatMap(glyphRenderers);
  for (const renderer of renderers) renderer.update_data = nothing;
  for (const [source, columns] of changes) source.setv({ data: { ...columnsOf(source), ...columns } }, { check_eq: false });
  for (const renderer of renderers) delete renderer.update_data;
  const touched = renderers.filter((renderer) => {
    const columns = changes.get(renderer.model.data_source);
    return columns && (renderer.uses ??= columnsUsedBy(renderer)).some((key) => key in columns);
  });
  for (const renderer of touched) await renderer.set_data();
  for (const plot of plots) {
    const own = touched.filter((renderer) => renderer.plot_view === plot);
    if (!own.length) continue;
    if (stretches(plot)) plot._range_manager.update_dataranges();
    plot.invalidate_dataranges = false;
    plot.invalidate_painters(...own);
    if (plot._needs_layout || !plot._render_count) {
      plot.schedule_paint();
      continue;
    }
    for (const element of plot.element_views) element.reposition = nothing;
    plot.paint();
    for (const element of plot.element_views) delete element.reposition;
  }
}
