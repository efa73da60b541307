// Input pads: list, amount, number, time and PIN. Each calls `done` with the answer.

/** @import { Option, Texts, Value } from "../wire.js" */

import { button, fill, fit, h } from "./dom.js";
import { refuse } from "./refusal.js";

/**
 * @callback Done
 * @param {Value} value
 * @param {string | null} label the answer as it is displayed, or null if it must not be shown
 * @returns {void}
 */

/** @typedef {Option & { refusal?: string | null, note?: string | null }} Tile */

const TILES_A_PAGE = 9;
const MAX_DIGITS = 12;
const AMOUNT = new RegExp(`^\\d{1,${MAX_DIGITS}}(\\.\\d{0,2})?$`);

/**
 * Whether a tile is named by one digit, as a seat or a count is.
 * @param {Tile} tile
 */
function isNumbered({ value, label }) {
  return typeof value === "number" && /^\d$/.test(String(value)) && label.includes(String(value));
}

/**
 * Tiles, nine to a page. Seats and counts keep their own number as their key.
 * @param {Tile[]} tiles
 * @param {Texts} texts
 * @param {Done} done
 * @param {{ page: number }} place keeps the page, for a list that is drawn again
 */
export function list(tiles, texts, done, place = { page: 0 }) {
  if (!tiles.length) return h("p.nothing", texts.page.no_options);
  const numbered = tiles.every(isNumbered);
  const size = numbered ? tiles.length : TILES_A_PAGE;
  const pages = Math.ceil(tiles.length / size);
  const box = h(".list");

  /**
   * @param {Tile} tile
   * @param {number} index on its page
   */
  function drawTile({ value, label, refusal, note }, index) {
    const bareNumber = numbered && label === String(value);
    return button(
      bareNumber ? ".tile.figure" : ".tile",
      {
        pad: numbered ? value : index + 1,
        refused: refusal,
        act: () => (refusal ? refuse(refusal) : done(value, label)),
        data: { value },
      },
      h("span.fit", h("bdi", label), note && h("small", note)),
    );
  }

  /** @param {number} page */
  function turnTo(page) {
    place.page = page;
    const shown = tiles.slice(page * size, (page + 1) * size);
    const more = { pad: "+", also: "PageDown", act: () => turnTo((page + 1) % pages) };
    fill(
      box,
      h(".tiles", { "data-count": Math.min(tiles.length, size) }, shown.map(drawTile)),
      pages > 1 && button(".more", more, `${texts.page.more} ${page + 1}/${pages}`),
    );
    fit(box);
  }

  turnTo(place.page);
  return box;
}

/**
 * A pad of digits, laid out like the physical keypad.
 * @param {object} pad
 * @param {(typed: string) => HTMLElement} pad.show draws what has been typed
 * @param {(typed: string, key: string) => string} pad.add gives what is typed after one more key
 * @param {(typed: string) => void} pad.finish
 * @param {string} [pad.point] the decimal sign, if there is a key for it
 * @param {Texts} pad.texts
 */
function digitPad({ show, add, finish, point, texts }) {
  let typed = "";
  const readout = h("output.readout.fit");

  /** @param {string} text */
  function set(text) {
    typed = text;
    fit(fill(readout, show(typed)));
  }

  /** @param {string} pad */
  function key(pad, label = pad) {
    const element = button(".digit", { pad, act: () => set(add(typed, pad)) });
    return fill(element, label); // the label replaces the key's hint, which is the same digit
  }

  set("");
  return h(
    ".digits",
    readout,
    h(
      ".pad",
      [..."789456123"].map((digit) => key(digit)),
      key("0"),
      point && key(".", point),
      button(
        ".erase",
        { pad: "-", also: "Backspace Delete", act: () => set(typed.slice(0, -1)) },
        "⌫",
      ),
      button(".ok", { pad: "Enter", act: () => finish(typed) }, texts.page.ok),
    ),
  );
}

/**
 * @param {number | null} cents what OK gives if nothing is typed
 * @param {Texts} texts
 * @param {Done} done
 */
export function amount(cents, texts, done) {
  const { before, after, point } = texts.money;
  const preset = cents === null ? "" : (cents / 100).toFixed(cents % 100 ? 2 : 0);
  /** @param {string} text */
  const reads = (text) => before + text.replace(".", point) + after;
  return digitPad({
    texts,
    point,
    show: (typed) => h(typed ? "b" : "b.preset", reads(typed || preset || "0")),
    add(typed, key) {
      // "." becomes "0.", and "05" becomes "5".
      const next = (typed + key).replace(/^\./, "0.").replace(/^0(?=\d)/, "");
      if (AMOUNT.test(next)) return next;
      refuse(texts.page.no_more_digits);
      return typed;
    },
    finish(typed) {
      const text = (typed || preset).replace(/\.$/, "");
      if (text) done(text, reads(text));
      else refuse(texts.page.empty);
    },
  });
}

/**
 * @param {Texts} texts
 * @param {Done} done
 */
export function number(texts, done) {
  return digitPad({
    texts,
    show: (typed) => h(typed ? "b" : "b.preset", typed || "–"),
    add: (typed, key) => (typed + key).slice(0, MAX_DIGITS),
    finish: (typed) => (typed ? done(typed, typed) : refuse(texts.page.empty)),
  });
}

/**
 * A pad for a time of day: 2130 is 21:30, 930 is 09:30, and 21 is 21:00.
 * @param {Texts} texts
 * @param {Done} done
 */
export function time(texts, done) {
  /** @param {string} typed */
  function reads(typed) {
    const digits = (typed.length > 2 ? typed : `${typed}00`).padStart(4, "0");
    return `${digits.slice(0, 2)}:${digits.slice(2)}`;
  }

  return digitPad({
    texts,
    show: (typed) => h(typed ? "b" : "b.preset", typed ? reads(typed) : "––:––"),
    add: (typed, key) => (typed + key).slice(0, 4),
    finish: (typed) => (typed ? done(reads(typed), reads(typed)) : refuse(texts.page.empty)),
  });
}

/**
 * @param {Texts} texts
 * @param {Done} done
 */
export function pin(texts, done) {
  return digitPad({
    texts,
    show: (typed) => h(typed ? "b.masked" : "b.masked.preset", "●".repeat(typed.length) || "○○○○"),
    add: (typed, key) => (typed + key).slice(0, MAX_DIGITS),
    finish: (typed) => (typed ? done(typed, null) : refuse(texts.page.empty)),
  });
}
