// The strip that names the current game, at a table that has a menu of games.

/** @import { Texts, View } from "../wire.js" */

import { h } from "./dom.js";

/**
 * @param {View} view
 * @param {Texts} texts
 */
export function plaque({ spread, game, game_text, cards_only, rotation_text, level }, { page }) {
  if (!spread) return null;
  return [
    h("b.game", { "data-game": game }, game_text),
    cards_only && h("b.mode", page.cards_only),
    rotation_text && h("span", rotation_text),
    h("bdi.name", spread),
    level && h("span", level.text),
    level && !level.running && h("b.paused", page.paused),
    level && h("b.time", level.time),
  ];
}
