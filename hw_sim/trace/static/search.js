/**
 * The index of the last item that passes a test, or -1. All that pass must precede all that fail.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} passes
 */
export function lastWhere(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
