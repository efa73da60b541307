// The strip that names the current game, at a table with a menu of games, and any high hand to beat.

/** @import { Texts, View } from "../wire.js" */

import { h } from "./dom.js";

const TURN = 5; // seconds

/**
 * @param {View} view
 * @param {Texts} texts
 */
export function plaque(view, { page }) {
  const { spread, game, game_text, cards_only, rotation_text, level, jackpots } = view;
  // There is room for one high hand, so several take turns.
  const highHands = jackpots.filter(({ kind }) => kind === "high_hand");
  const shown = highHands[Math.floor((highHands[0]?.seconds ?? 0) / TURN) % highHands.length];
  const highHand = shown && [
    h("bdi.name.jackpot", shown.name),
    h("span", shown.needs),
    h("b.time", shown.time),
  ];
  if (!spread) return highHand;
  return [
    h("b.game", { "data-game": game }, game_text),
    cards_only && h("b.mode", page.cards_only),
    rotation_text && h("span", rotation_text),
    highHand ?? h("bdi.name", spread),
    level && h("span", level.text),
    level && !level.running && h("b.paused", page.paused),
    level && h("b.time", level.time),
  ];
}
