// One of the four menus, on the sheet.

/** @import { Menu, Offer, Texts, View } from "../wire.js" */

import { list } from "./pads.js";
import { openSheet, showSheet } from "./sheet.js";

/**
 * Open a menu, which updates with each view, as when a draw is held. While it is open no tile
 * changes its place or key: a new offer goes last, and a withdrawn one stays, disabled.
 * @param {Menu} menu
 * @param {View} view
 * @param {Texts} texts
 * @param {(offer: Offer | undefined) => void} take
 * @param {() => void} back
 */
export function openMenu(menu, view, texts, take, back) {
  /** @type {Map<string, Offer>} by key, in the order in which they first came */
  const offers = new Map();
  const place = { page: 0 };
  let drawn = "";

  /** @param {View} view */
  function draw({ menus }) {
    for (const [key, offer] of offers) offers.set(key, { ...offer, refusal: texts.page.idle_key });
    for (const offer of menus[menu] ?? []) offers.set(offer.key, offer);
    const tiles = [...offers.values()].map(({ key, label, refusal, needs }) => ({
      value: key,
      label,
      refusal,
      note: needs && texts.page[`needs_${needs}`],
    }));
    if (JSON.stringify(tiles) === drawn) return;
    drawn = JSON.stringify(tiles);
    const body = list(tiles, texts, (key) => take(offers.get(String(key))), place);
    showSheet({ title: texts.menus[menu], body, back }, texts);
  }

  openSheet(draw);
  draw(view);
}
