// Dragging and clipping use parts of BokehJS that are not public, and that a later version may rename.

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
