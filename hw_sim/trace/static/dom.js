/**
 * Children that are strings become text, never markup.
 * @param {string} tag with its classes, as "p.small"
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The place of the last item that `holds` is true of, or -1. It is true of a leading part.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} holds
 */
export function lastWhere(items, holds) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
