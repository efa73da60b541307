// Skipping ahead: one press for a later seat's call or raise, or for the end of the round.
//
// Such a press folds other players, so the felt shows whom before it acts, and afterwards.

/** @import { Offer, Texts, View } from "../wire.js" */
/** @import { Actions } from "./main.js" */

import { button, byId, fill, fit, h } from "./dom.js";
import { refuse } from "./refusal.js";
import { closeSheet, fillSheet, openSheet } from "./sheet.js";

const SEATS = [1, 2, 3, 4, 5, 6, 7, 8];

/**
 * @param {View} view
 * @param {number} seat
 */
export const offersOf = (view, seat) => view.menus.ahead?.filter((o) => o.seat === seat) ?? [];

/** @param {Offer} offer */
const kindOf = (offer) => (offer.key.startsWith("call") ? "call" : "bet");

/**
 * @param {string} name of the attribute that these seats get, and that the others lose
 * @param {number[]} seats
 */
function mark(name, seats) {
  for (const seat of SEATS) byId(`seat-${seat}`).toggleAttribute(name, seats.includes(seat));
}

/**
 * Show what an offer would do, or with null nothing.
 * @param {Offer | null} offer
 */
export function preview(offer) {
  mark("data-will-fold", offer?.folds ?? []);
  const element = byId("preview");
  element.hidden = !offer;
  if (!offer) return;
  const act = h("p", offer.seat !== null && h("b.number", offer.seat), h("span", offer.label));
  fit(fill(element, h("h2", offer.detail), act));
}

/** @type {{ prompt: number, folds: number[] } | undefined} */
let lastSkip;

/**
 * The table has taken an offer that was made at this prompt.
 * @param {Offer} offer
 * @param {number} prompt
 */
export function skipped({ folds }, prompt) {
  lastSkip = { prompt, folds };
}

/**
 * The seats that the last press folded stand out until the table moves on.
 * @param {View} view
 */
export function markFolded(view) {
  mark("data-just-folded", lastSkip && view.prompt === lastSkip.prompt + 1 ? lastSkip.folds : []);
}

/**
 * Preview an offer while a finger is on its button. A finger that slides off presses nothing.
 * @param {HTMLElement} element
 * @param {Offer} offer
 * @param {Texts} texts
 */
export function previewing(element, offer, texts) {
  /** @type {DOMRect} */
  let box;
  /** @param {TouchEvent} event */
  function isOn({ changedTouches: [{ clientX: x, clientY: y }] }) {
    return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  }

  element.classList.add("skips");
  element.addEventListener("touchstart", (event) => {
    event.preventDefault(); // the browser's own click never comes after a long look
    box = element.getBoundingClientRect();
    preview(isOn(event) ? offer : null);
  });
  element.addEventListener("touchmove", (event) => {
    preview(isOn(event) && element.isConnected ? offer : null);
  });
  element.addEventListener("touchcancel", () => preview(null));
  element.addEventListener("touchend", (event) => {
    preview(null);
    if (!isOn(event)) return;
    if (element.isConnected) element.click();
    else refuse(texts.page.changed);
  });
  element.onpointerenter = ({ pointerType }) => pointerType === "mouse" && preview(offer);
  element.onpointerleave = ({ pointerType }) => pointerType === "mouse" && preview(null);
  return element;
}

/**
 * A seat's own call and raise, each always on its own side.
 * @param {Offer[]} offers
 * @param {Texts} texts
 * @param {Actions} actions
 */
export function seatKeys(offers, texts, actions) {
  const keys = offers.map((offer) => {
    const options = { act: () => actions.take(offer), data: { key: offer.key } };
    const key = button(`.${kindOf(offer)}`, options, h("span.fit", h("span", offer.label)));
    return previewing(key, offer, texts);
  });
  return h(".ahead", keys);
}

/**
 * The keypad's way: a seat's digit and then 8 or 9, on a strip that takes the five keys' place.
 * @param {View} view
 * @param {Texts} texts
 * @param {Actions} actions
 */
export function chooseAhead(view, texts, actions) {
  /** @param {() => void} act */
  const back = (act) => button(".back", { pad: "/", also: "Escape", act }, texts.page.back);

  function askSeat() {
    preview(null);
    const keys = SEATS.map((seat) => {
      const refused = !offersOf(view, seat).length;
      const act = () => (refused ? refuse(texts.page.idle_key) : askAct(offersOf(view, seat)));
      return fill(button(".figure", { pad: seat, refused, act, data: { seat } }), seat);
    });
    fillSheet("seat", h(".skipping", back(closeSheet), h("p.fit", texts.page.which_seat), keys));
  }

  /** @param {Offer[]} offers they are one seat's, so all of them fold the same players */
  function askAct(offers) {
    preview({ ...offers[0], label: offers.map(({ label }) => label).join(" / ") });
    const keys = offers.map((offer) => {
      const kind = kindOf(offer);
      const keypad = kind === "call" ? { pad: 8, also: "c" } : { pad: 9, also: "b r" };
      const options = { ...keypad, act: () => actions.take(offer), data: { key: offer.key } };
      return button(`.key.skips.${kind}`, options, h("span.fit", h("span", offer.label)));
    });
    fillSheet("act", h(".skipping.acts", back(askSeat), keys));
  }

  openSheet();
  askSeat();
}
