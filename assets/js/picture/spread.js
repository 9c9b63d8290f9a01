// Moves labels apart until none overlaps another or crosses an edge. It only does sums on boxes.

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */
/**
 * @typedef {object} Label
 * @property {Box} box Where it was drawn.
 * @property {number} mobility When two labels overlap, they give way in proportion to this.
 */
/** @typedef {{ x: number, y: number }} Move */

const ROUNDS = 120;
const GAP_ACROSS = 2; // so that two labels on one line do not read as one word
const SLACK = 0.05;

/**
 * @param {Label[]} labels
 * @param {Box} bounds
 * @returns {{ moves: Move[], isClear: boolean }} How far to move each label, and whether that parts them all.
 */
export function spread(labels, bounds) {
  const moves = labels.map(() => ({ x: 0, y: 0 }));

  /** @param {number} index */
  function keepInside(index) {
    const { box } = labels[index];
    const move = moves[index];
    move.x = Math.max(Math.min(move.x, bounds.right - box.right), bounds.left - box.left);
    move.y = Math.max(Math.min(move.y, bounds.bottom - box.bottom), bounds.top - box.top);
  }

  /**
   * Push two labels apart by the shortest way that has room, and say whether they overlapped.
   * @param {number} first
   * @param {number} second
   */
  function part(first, second) {
    const [a, b] = [labels[first].box, labels[second].box];
    const [moveA, moveB] = [moves[first], moves[second]];
    // How far the second label must go, relative to the first, to be clear of it in each direction.
    const right = a.right + moveA.x + GAP_ACROSS - b.left - moveB.x;
    const left = b.right + moveB.x + GAP_ACROSS - a.left - moveA.x;
    const down = a.bottom + moveA.y - b.top - moveB.y;
    const up = b.bottom + moveB.y - a.top - moveA.y;
    if (Math.min(right, left, down, up) <= SLACK) return false;
    const fitSideBySide = a.right - a.left + b.right - b.left + GAP_ACROSS <= bounds.right - bounds.left;
    const axis = fitSideBySide && Math.min(right, left) < Math.min(down, up) ? "x" : "y";
    const [forwards, backwards] = axis === "x" ? [right, left] : [down, up];
    const push = forwards <= backwards ? forwards + SLACK : -backwards - SLACK;
    const share = labels[second].mobility / (labels[first].mobility + labels[second].mobility);
    moveB[axis] += push * share;
    moveA[axis] -= push * (1 - share);
    keepInside(first);
    keepInside(second);
    return true;
  }

  for (const index of labels.keys()) keepInside(index);
  let overlaps = true;
  for (let round = 0; overlaps && round < ROUNDS; round++) {
    overlaps = false;
    for (const second of labels.keys()) {
      for (let first = 0; first < second; first++) overlaps = part(first, second) || overlaps;
    }
  }
  const isTooLarge = labels.some(
    ({ box }) => box.right - box.left > bounds.right - bounds.left || box.bottom - box.top > bounds.bottom - bounds.top,
  );
  return { moves, isClear: !overlaps && !isTooLarge };
}
