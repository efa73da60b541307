// Small parts that more than one tab shows.

import { h } from "/static/dom.js";

/** @param {string} why */
export const nothing = (why) => h("p.nothing", { role: "status" }, why);

/**
 * A table's name. If it is cut short, its final number stays, since that tells tables apart.
 * @param {string} name
 */
export function tableName(name) {
  const [number] = name.match(/ ?\d{0,4}$/) ?? [""];
  const words = name.slice(0, name.length - number.length);
  return h("span.table-name", { title: name, dir: "auto" }, h("span.name", words), number);
}

/**
 * Redraw what is inside an element, and keep the keyboard's focus and any sideways scroll.
 * A control is known again by its `data-place`, or else by its link.
 * @param {Element} root
 * @param {() => unknown} draw
 */
export function keepingPlace(root, draw) {
  /** @param {Element} control */
  const nameOf = (control) => control.getAttribute("data-place") ?? control.getAttribute("href");
  const focused = document.activeElement ?? root;
  const alike = () =>
    [...root.querySelectorAll("a, button")].filter((each) => nameOf(each) === nameOf(focused));
  const sheets = () => [...root.querySelectorAll("[data-sheet]")];

  const nth = alike().indexOf(focused);
  const scrolls = new Map(sheets().map((s) => [s.getAttribute("data-sheet"), s.scrollLeft]));
  draw();
  for (const sheet of sheets())
    sheet.scrollLeft = scrolls.get(sheet.getAttribute("data-sheet")) ?? 0;
  const again = alike()[nth];
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}
