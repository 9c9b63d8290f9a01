// Choosing among numbers that Python has worked out.

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}

/**
 * The index of the value that lies closest to a target.
 * @param {(string | number)[]} values
 * @param {number} target
 */
export function nearestIndex(values, target) {
  let best = 0;
  for (let index = 1; index < values.length; index++) {
    if (Math.abs(Number(values[index]) - target) < Math.abs(Number(values[best]) - target)) best = index;
  }
  return best;
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
