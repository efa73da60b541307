// Skipping ahead: one press for a later seat's call or raise, or for the end of the round.
//
// Skipping ahead folds other players, so the felt marks their seats before and after it.

/** @import { Offer, Texts, View } from "../wire.js" */
/** @import { Actions } from "./main.js" */

import { button, byId, fill, fit, h } from "./dom.js";
import { keysOf } from "./folds.js";
import { refuse } from "./refusal.js";
import { fillSheet, openSheet } from "./sheet.js";

const SEATS = [1, 2, 3, 4, 5, 6, 7, 8];

/**
 * @param {View} view
 * @param {number} seat
 */
export const offersOf = (view, seat) =>
  view.cards_only ? keysOf(view, seat) : (view.menus.ahead?.filter((o) => o.seat === seat) ?? []);

/** @param {View} view */
export const onlyFolds = (view) => view.menus.ahead?.every(({ key }) => key.startsWith("fold"));

/** @param {Offer} offer */
function kindOf({ key }) {
  if (/^(fold|muck)/.test(key)) return "fold";
  return key.startsWith("call") ? "call" : "bet";
}

const PADS = {
  fold: { pad: 7, also: "f" },
  call: { pad: 8, also: "c" },
  bet: { pad: 9, also: "b r" },
};

/**
 * Show what an offer would do. Null hides the preview.
 * @param {Offer | null} offer
 */
export function preview(offer) {
  for (const seat of SEATS) {
    byId(`seat-${seat}`).toggleAttribute("data-will-fold", offer?.folds.includes(seat) ?? false);
  }
  const element = byId("preview");
  element.hidden = !offer;
  if (!offer) return;
  const act = h("p", offer.seat !== null && h("b.number", offer.seat), h("span", offer.label));
  fit(fill(element, h("h2", offer.detail), act));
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
    event.preventDefault(); // the browser sends no click after a long press, so touchend does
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
 * The call and raise buttons drawn on a seat. Each keeps its side when the other is absent.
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
 * The seats' keys by keypad: a strip over the five keys asks for the seat, and then for its key.
 * With cards only, the seat's digit is enough while Fold is its one key.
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
      const offers = offersOf(view, seat);
      const folds = offers.length === 1 && kindOf(offers[0]) === "fold";
      const act = () => {
        if (!offers.length) refuse(texts.page.idle_key);
        else if (folds) actions.take(offers[0]);
        else askAct(offers);
      };
      const options = { pad: seat, refused: !offers.length, act, data: { seat } };
      return fill(button(folds ? ".figure.skips.fold" : ".figure", options), seat);
    });
    const question = onlyFolds(view) ? texts.page.who_folds : texts.page.which_seat;
    fillSheet("seat", h(".skipping", back(actions.resume), h("p.fit", question), keys));
  }

  /** @param {Offer[]} offers all for one seat, so they all fold the same players */
  function askAct(offers) {
    preview({ ...offers[0], label: offers.map(({ label }) => label).join(" / ") });
    const keys = offers.map((offer) => {
      const kind = kindOf(offer);
      const options = { ...PADS[kind], act: () => actions.take(offer), data: { key: offer.key } };
      return button(`.key.skips.${kind}`, options, h("span.fit", h("span", offer.label)));
    });
    fillSheet("act", h(".skipping.acts", back(askSeat), keys));
  }

  openSheet();
  askSeat();
}
