// All 52 cards, always in the same places: one touch, or a rank and then a suit on the keypad.

import { button, card, fill, h, printed } from "./dom.js";

/** Each rank with its keypad key. J, Q and K follow the 9 clockwise round the keypad. */
const RANKS = [
  ["A", "1"],
  ...[..."23456789"].map((rank) => [rank, rank]),
  ["T", "0"],
  ["J", "*"],
  ["Q", "-"],
  ["K", "+"],
];
const SUITS = [..."cdhs"];

/** @param {(face: string, label: string) => void} done */
export function cardPicker(done) {
  const element = h(".picker");
  /** @type {string | null} */
  let keyedRank = null;
  let hasKeypad = true;

  function draw() {
    fill(
      element,
      RANKS.map(([rank, pad]) =>
        h(
          rank === keyedRank ? ".column.chosen" : ".column",
          rankKey(rank, pad),
          SUITS.map((suit) => cardKey(rank, suit)),
        ),
      ),
    );
  }

  /**
   * A column's heading, which shows the rank's keypad key. It cannot be touched.
   * @param {string} rank
   * @param {string} pad
   */
  function rankKey(rank, pad) {
    const keys = hasKeypad && !keyedRank ? { pad, also: rank.toLowerCase() } : {};
    return button(".rank", { ...keys, act: () => setRank(rank), data: { rank } });
  }

  /**
   * @param {string} rank
   * @param {string} suit
   */
  function cardKey(rank, suit) {
    const face = rank + suit;
    const keys = rank === keyedRank ? { pad: SUITS.indexOf(suit) + 1, also: suit } : {};
    const act = () => {
      if (keyedRank) setRank(null); // if the card is refused, entry starts again at the rank
      done(face, printed(face));
    };
    return button(".pick", { ...keys, act, data: { pick: face } }, card({ face }));
  }

  /** @param {string | null} rank */
  function setRank(rank) {
    keyedRank = rank;
    draw();
  }

  draw();
  return {
    element,
    /** Forget a keyed rank, and return whether there was one. */
    back() {
      if (!keyedRank) return false;
      setRank(null);
      return true;
    },
    /** @param {boolean} has false while other buttons need the ranks' keys */
    setKeypad(has) {
      hasKeypad = has;
      setRank(null);
    },
  };
}
