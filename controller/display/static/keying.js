// The sheet of a step that asks for one card, with all else that the dealer may say instead.

/** @import { Offer, Texts, View } from "../wire.js" */
/** @import { Actions, Send } from "./main.js" */

import { button, card, fit, h, hint, redraw } from "./dom.js";
import { cardPicker } from "./picker.js";
import { closeSheet, fillSheet, openSheet } from "./sheet.js";

/**
 * Whether an offer is the one that takes the card that the step asks for.
 * @param {Offer} offer
 * @param {View} view
 */
export function keysTheCard({ key, asks, needs }, { step, choices }) {
  const oneCard = asks.length === 1 && asks[0].kind === "card" && !needs;
  return step.kind === "key_card" && key === choices[0]?.key && oneCard;
}

/**
 * @param {Offer} offer
 * @param {View} firstView
 * @param {Texts} texts
 * @param {Send} send
 * @param {Actions} actions
 */
export function keyCard(offer, firstView, texts, send, actions) {
  let view = firstView;
  // The ranks take up nearly the whole keypad, so the other buttons' keys come after a ".".
  let shifted = false;

  const picker = cardPicker((face) => {
    send(offer, { prompt: view.prompt, key: offer.key, answers: { [offer.asks[0].name]: face } });
  });
  const [menus, header, footer] = [h("nav"), h("header"), h("footer")];

  /** @param {boolean} on */
  function shift(on) {
    shifted = on;
    picker.setKeypad(!on);
    draw();
  }

  function back() {
    if (shifted) shift(false);
    else if (!picker.back()) closeSheet();
  }

  /**
   * A button that has the same key as at the table, but after a ".".
   * @param {string} name
   * @param {import("./dom.js").ButtonOptions & { pad: string | number }} options
   * @param {string} label
   */
  function other(name, { pad, act, ...options }, label) {
    const unshiftAndAct = () => {
      if (shifted) shift(false);
      act();
    };
    return button(
      name,
      { ...options, pad: shifted ? pad : undefined, act: unshiftAndAct },
      !shifted && h("span.hints", hint("."), hint(pad)),
      h("span.fit", h("span", label)),
    );
  }

  const drawMenus = () => [
    other(
      ".menu.wrong",
      {
        pad: "*",
        refused: !view.menus.wrong?.length,
        act: () => actions.browse("wrong", actions.resume),
        data: { menu: "wrong" },
      },
      texts.menus.wrong,
    ),
    button(
      shifted ? ".menu.shift.chosen" : ".menu.shift",
      { pad: ".", act: () => shift(!shifted) },
      h("span.fit", texts.page.other_keys),
    ),
    button(".menu.back", { pad: "/", also: "Escape", act: back }, h("span.fit", texts.page.back)),
  ];

  function drawFooter() {
    const { undo } = view.keys;
    const undoKey = other(
      ".key.undo",
      {
        pad: "-",
        also: "u",
        refused: !undo || undo.refusal,
        act: () => actions.take(undo, actions.resume),
        data: { button: "undo" },
      },
      undo?.label ?? texts.keys.undo,
    );
    const choices = view.choices.map((choice, index) =>
      other(
        ".choice",
        {
          pad: index + 1,
          refused: choice.refusal,
          act: () => actions.take(choice, actions.resume),
          data: { key: choice.key },
        },
        choice.label,
      ),
    );
    return [undoKey, choices.slice(1)]; // the first choice is this sheet
  }

  function draw() {
    redraw(menus, [shifted, view.menus.wrong?.length], drawMenus);
    redraw(header, [view.step, view.seats], () => drawHeader(view));
    redraw(footer, [shifted, view.keys.undo, view.choices], drawFooter);
    fit(menus, header, footer);
  }

  openSheet((next) => {
    view = next;
    draw();
  });
  fillSheet(offer.asks[0].name, h(".keying", menus, header, picker.element, footer));
  draw();
}

/**
 * Which card is asked for. The seat's hand is drawn too, since the sheet hides the felt.
 * @param {View} view
 */
function drawHeader({ step, seats }) {
  const seat = seats.find(({ number }) => number === step.seat);
  const cards = seat?.cards.map(card) ?? [];
  if (step.slot !== null) cards[step.slot]?.classList.add("asked");
  return [
    seat && h("b.number", seat.number),
    h(
      ".asking.fit",
      h("h2", { id: "question" }, step.text),
      step.details.map((detail) => h("p", detail)),
    ),
    seat && h(".cards", cards),
  ];
}
