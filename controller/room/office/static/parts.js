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
