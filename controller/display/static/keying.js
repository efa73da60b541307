// The sheet for a step that asks for one card: the 52 cards, and the dealer's other options.

/** @import { Button, Offer, Texts, View } from "../wire.js" */
/** @import { Actions, Send } from "./main.js" */

import { button, card, fit, h, hint, redraw } from "./dom.js";
import { justFolded, lateFolds } from "./folds.js";
import { cardPicker } from "./picker.js";
import { refuse } from "./refusal.js";
import { closeSheet, fillSheet, openSheet } from "./sheet.js";

/** @type {{ name: Button, pad: string | number, also: string }[]} */
const TABLE_KEYS = [
  { name: "undo", pad: "-", also: "u" },
  { name: "fold", pad: 7, also: "f" },
  { name: "bet", pad: 9, also: "b r" },
  { name: "next", pad: "Enter", also: "n" },
];

/**
 * Whether this offer is the one that enters the card that the step asks for.
 * @param {Offer} offer
 * @param {View} view
 */
export function keysTheCard({ key, asks, needs }, { step, choices }) {
  const oneCard = asks.length === 1 && asks[0].kind === "card" && !needs;
  return ["key_card", "show"].includes(step.kind) && key === choices[0]?.key && oneCard;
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
  // The ranks use nearly every keypad key, so "." works as a shift key for the other buttons. A
  // showdown starts shifted, with Muck and Show on their usual keys, until Show is pressed.
  const showOrMuck = view.step.kind === "show";
  let shifted = showOrMuck;

  const picker = cardPicker((face) => {
    send({ prompt: view.prompt, key: offer.key, answers: { [offer.asks[0].name]: face } });
  });
  picker.setKeypad(!shifted);
  const [menus, header, footer] = [h("nav"), h("header"), h("footer")];

  /** @param {boolean} on */
  function shift(on) {
    shifted = on;
    picker.setKeypad(!on);
    draw();
  }

  function back() {
    if (shifted && !showOrMuck) shift(false);
    else if (!picker.back()) closeSheet();
  }

  /**
   * A button with the same keypad key as on the main screen, pressed after the "." shift.
   * @param {string} name
   * @param {import("./dom.js").ButtonOptions & { pad: string | number }} options
   * @param {string} label
   */
  function other(name, { pad, also, act, ...options }, label) {
    const free = shifted || also === "u" || also === "f"; // no rank or suit has those letters
    const unshiftAndAct = () => {
      if (shifted && !showOrMuck) shift(false);
      act();
    };
    return button(
      name,
      {
        ...options,
        pad: shifted ? pad : undefined,
        also: free ? also : undefined,
        act: unshiftAndAct,
      },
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
    !showOrMuck &&
      button(
        shifted ? ".menu.shift.chosen" : ".menu.shift",
        { pad: ".", act: () => shift(!shifted) },
        h("span.fit", texts.page.other_keys),
      ),
    button(".menu.back", { pad: "/", also: "Escape", act: back }, h("span.fit", texts.page.back)),
  ];

  function drawFooter() {
    const tableKeys = TABLE_KEYS.filter(({ name }) => name === "undo" || view.keys[name]).map(
      ({ name, ...keypad }) => {
        const offer = view.keys[name];
        return other(
          `.key.${name}`,
          {
            ...keypad,
            refused: !offer || offer.refusal,
            act: () => actions.take(offer, actions.resume),
            data: { button: name },
          },
          offer?.label ?? texts.keys[name],
        );
      },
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
    const folds = lateFolds(view, texts, actions);
    const byKeypad = other(".later", { pad: "+", act: actions.skipAhead }, texts.keys.fold);
    // The first choice is this sheet.
    return [tableKeys, choices.slice(1), folds.length > 0 && h(".late-folds", byKeypad, folds)];
  }

  function draw() {
    redraw(menus, [shifted, view.menus.wrong?.length], drawMenus);
    redraw(header, [view.step, view.seats], () => drawHeader(view, texts));
    redraw(footer, [shifted, view.keys, view.choices, view.menus.ahead], drawFooter);
    fit(menus, header, footer);
  }

  const sheet = openSheet((next) => {
    view = next;
    draw();
  });
  // A dealer who presses a betting key from habit has entered a rank. The next key is then not a
  // suit, so clear the rank and repeat what the step asks for.
  sheet.idleKey = () => {
    picker.back();
    refuse(`${texts.page.not_now} ${view.step.text}`);
  };
  fillSheet(offer.asks[0].name, h(".keying", menus, header, picker.element, footer));
  draw();
}

/**
 * Which card is asked for. The sheet hides the felt, so it has the seat's hand and any new fold.
 * @param {View} view
 * @param {Texts} texts
 */
function drawHeader({ step, seats }, { states }) {
  const seat = seats.find(({ number }) => number === step.seat);
  const cards = seat?.cards.map(card) ?? [];
  for (const [slot, each] of seat?.cards.entries() ?? []) {
    // Until a hand is tabled, any of its down cards may be entered, so all of them are marked.
    const asked = seat?.cards[0].up || step.facing === "up" ? slot === step.slot : !each.up;
    cards[slot].classList.toggle("asked", asked);
  }
  return [
    seat && h("b.number", seat.number),
    h(
      ".asking.fit",
      h("h2", { id: "question" }, step.text),
      step.details.map((detail, index) => h(step.warns && !index ? "p.warning" : "p", detail)),
      justFolded().map((n) => h("p.folded", `✕ ${n}: ${states[seats[n - 1].state]}`)),
    ),
    seat && h(".cards", cards),
  ];
}
