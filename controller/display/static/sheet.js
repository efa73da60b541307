// The sheet that covers the felt and the keys while a menu or a question is open.

/** @import { Texts, View } from "../wire.js" */
/** @import { Child } from "./dom.js" */

import { button, byId, fill, fit, h } from "./dom.js";
import { pauseTouches } from "./guard.js";

/**
 * @typedef {object} Sheet
 * @property {boolean} sending whether its press is on the way to the controller
 * @property {string} [entering] the label of the offer whose answers would be lost if it closed
 * @property {(view: View) => void} [follow] is given each new view of the same prompt
 * @property {() => void} [idleKey] is called for a key that none of its buttons uses
 */

const element = byId("sheet");
/** @type {Sheet | null} */
let current = null;

export const currentSheet = () => current;

/**
 * Begin a sheet, in place of any that is open.
 * @param {Sheet["follow"]} [follow]
 */
export function openSheet(follow) {
  /** @type {Sheet} */
  const sheet = { sending: false, follow };
  current = sheet;
  return sheet;
}

export function closeSheet() {
  current = null;
  fillSheet("");
  element.hidden = true;
}

/**
 * @param {string} asks the name of the question that the sheet asks, if any
 * @param {Child[]} children
 */
export function fillSheet(asks, ...children) {
  const hadCards = element.querySelector(".picker");
  fill(element, children);
  if (Boolean(hadCards) !== Boolean(element.querySelector(".picker"))) pauseTouches();
  element.dataset.asks = asks;
  element.hidden = false;
  fit(element);
}

/**
 * The usual layout of a sheet: a title between Go back and Cancel, over a body.
 * @param {object} parts
 * @param {string} [parts.asks]
 * @param {string} [parts.context] what the question is part of
 * @param {string[]} [parts.trail] the answers so far
 * @param {string} parts.title
 * @param {Child} parts.body
 * @param {() => void} parts.back
 * @param {Texts} texts
 */
export function showSheet({ asks = "", context, trail = [], title, body, back }, { page }) {
  const answers = trail.map((answer) => h("bdi.name", answer));
  const header = h(
    "header",
    button(".back", { pad: "/", also: "Escape", act: back }, page.back),
    h(
      ".titles",
      context && h("p.fit", h("span", context), answers),
      h("h2.fit", { id: "question" }, h("span", title)),
    ),
    button(".close", { act: closeSheet }, h("span", { "aria-label": page.cancel }, "✕")),
  );
  fillSheet(asks, header, body);
}
