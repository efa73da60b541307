// Small parts that more than one tab shows.

import { h } from "/static/dom.js";

/** @param {string} why */
export const nothing = (why) => h("p.nothing", { role: "status" }, why);

/**
 * Where there is no room for it all, its last number stays, since that tells one from the next.
 * @param {string} name
 */
export function tableName(name) {
  const [number] = name.match(/ ?\d{0,4}$/) ?? [""];
  const words = name.slice(0, name.length - number.length);
  return h("span.table-name", { title: name, dir: "auto" }, h("span.name", words), number);
}
