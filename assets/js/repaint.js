// A short cut through BokehJS 3.9 for new data on an unchanged plot. It roughly halves the time from slider to
// paint. It leans on Bokeh's views, which is one reason why pyproject.toml holds Bokeh to one minor version.

const nothing = () => {};

// No figure here zooms, pins elements to its marks, or shows them selected, muted or decimated. So a renderer
// need not cull marks, restyle its own element, or keep its four spare glyphs up to date.
function lighten(plot) {
  for (const renderer of glyphRenderers(plot)) {
    renderer.glyph._mask_data = null;
    renderer.update_position = nothing;
    for (const spare of ["selection", "nonselection", "muted", "decimated"]) {
      const steps = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"];
      for (const step of steps) renderer[`${spare}_glyph`][step] = nothing;
    }
  }
}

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
    const stretches = [plot.model.x_range, plot.model.y_range].some((range) => range.type !== "Range1d");
    if (stretches) plot._range_manager.update_dataranges();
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
