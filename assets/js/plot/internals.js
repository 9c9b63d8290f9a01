// Dragging, clipping and fading use parts of BokehJS that are not public, and that a later version may rename.

/**
 * Run code that uses such parts. If it fails, only its own feature is lost, and the figure still paints.
 * @param {string} feature What is lost, for the console.
 * @param {() => void} run
 * @returns {boolean} Whether it worked.
 */
export function tryInternals(feature, run) {
  try {
    run();
    return true;
  } catch (error) {
    console.info(`TrajLift does without ${feature} in this version of BokehJS.`, error);
    return false;
  }
}

/**
 * What `Chart.describe_for_browser` wrote on a plot, of one kind.
 * @param {BokehView} view
 * @param {string} kind
 * @returns {any[]}
 */
export function tagsOf(view, kind) {
  return view.model.tags.filter((/** @type {{ kind: string }} */ tag) => tag.kind === kind);
}

/**
 * Decide how the rows of some marks are painted.
 * @param {BokehView} view Their plot.
 * @param {BokehModel} marks
 * @param {(context: CanvasRenderingContext2D, rows: number[], paint: (rows: number[]) => void) => void} painter
 */
export function wrapPainting(view, marks, painter) {
  const { glyph } = view.renderer_views.get(marks);
  const paint = glyph.paint.bind(glyph);
  /** @type {(context: CanvasRenderingContext2D, rows: number[], data: unknown) => void} */
  glyph.paint = (context, rows, data) => painter(context, [...rows], (some) => paint(context, some, data));
}

/**
 * Where one of some labels is painted, in pixels from its plot's top left corner.
 * @param {BokehView} glyph The view of a Text glyph.
 * @param {number} row
 */
export function labelBox({ sx, sy, swidth, sheight, anchor_, x_offset, y_offset }, row) {
  const anchor = anchor_.get(row);
  const left = sx[row] + x_offset.get(row) - anchor.x * swidth[row];
  const top = sy[row] + y_offset.get(row) - anchor.y * sheight[row];
  return { left, top, width: swidth[row], height: sheight[row] };
}
