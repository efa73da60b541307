// With cards only, each seat has its own keys. In any game, a seat that has just folded is marked.

/** @import { Offer, Texts, View } from "../wire.js" */
/** @import { Actions } from "./main.js" */

import { button, h } from "./dom.js";
import { refuse } from "./refusal.js";

/** @type {number[]} */
let marked = [];

/** The seats that folded or mucked last, whether by a key or by the muck's reader. */
export const justFolded = () => marked;

/**
 * Note who has folded between two views. The mark stays until the next fold or prompt.
 * @param {View | null} before
 * @param {View} view
 */
export function noteFolds(before, view) {
  const sameHand = before?.hand === view.hand && before.step.kind !== "errand";
  const folded = view.seats
    .filter(({ state }) => sameHand && (state === "folded" || state === "mucked"))
    .map(({ number }) => number)
    .filter((number) => before?.seats[number - 1].state === "live");
  if (folded.length || before?.prompt !== view.prompt) marked = folded;
}

/**
 * A seat's keys with cards only: Fold, or Muck once the betting is over, and perhaps Show.
 * @param {View} view
 * @param {number} seat
 */
export function keysOf(view, seat) {
  /** @param {string} act */
  const find = (act) => view.menus.ahead?.find(({ key }) => key === `${act}_${seat}`);
  return [find("fold") ?? find("muck"), find("show")].filter((offer) => offer !== undefined);
}

/**
 * The buttons drawn on a seat. Fold and Muck are always on its left, and Show on its right.
 * @param {Offer[]} offers
 * @param {Actions} actions
 */
export function foldKeys(offers, actions) {
  const keys = offers.map((offer) =>
    button(
      offer.key.startsWith("show") ? ".skips.bet" : ".skips.fold",
      { act: () => actions.take(offer), data: { key: offer.key } },
      h("span.fit", h("span", offer.label)),
    ),
  );
  return h(".ahead", keys);
}

/**
 * For a fold that was missed: a key for each seat, beside the 52 cards. Each keeps its place.
 * @param {View} view
 * @param {Texts} texts
 * @param {Actions} actions
 */
export function lateFolds(view, texts, actions) {
  const offers = view.seats.map(({ number }) =>
    view.menus.ahead?.find(({ key }) => key === `fold_${number}`),
  );
  if (!offers.some(Boolean)) return [];
  return offers.map((offer, index) => {
    const act = () => (offer ? actions.take(offer) : refuse(texts.page.idle_key));
    const options = { act, refused: !offer, data: { key: `fold_${index + 1}` } };
    return button(".skips.fold", options, index + 1);
  });
}
