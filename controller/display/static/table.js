// Draws a view: the bar, the notices, the seats and the five keys.

/** @import { Button, Menu, Seat, Step, Texts, View } from "../wire.js" */
/** @import { Child } from "./dom.js" */
/** @import { Actions } from "./main.js" */

import { offersOf, seatKeys } from "./ahead.js";
import { button, byId, card, fill, fit, h, redraw } from "./dom.js";
import { foldKeys, justFolded } from "./folds.js";
import { plaque } from "./plaque.js";
import { drawStage } from "./stage.js";

/** @type {{ name: Button, pad: string, also: string, action: "take" | "bet" }[]} */
const KEYS = [
  { name: "undo", pad: "-", also: "u", action: "take" },
  { name: "fold", pad: "7", also: "f", action: "bet" },
  { name: "call", pad: "8", also: "c", action: "bet" },
  { name: "bet", pad: "9", also: "b r", action: "bet" },
  { name: "next", pad: "Enter", also: "n", action: "take" },
];
/** @type {{ menu: Menu, pad: string }[]} */
const MENUS = [
  { menu: "wrong", pad: "*" },
  { menu: "seats", pad: "/" },
  { menu: "floor", pad: "0" },
  { menu: "table", pad: "." },
];
const FAULT_SHOWN = 5000; // ms, when several take turns

const seats = Array.from({ length: 8 }, (_, i) => h("article.seat", { id: `seat-${i + 1}` }));
byId("felt").append(...seats);

/**
 * @param {View} view
 * @param {Texts} texts
 * @param {Actions} actions
 */
export function drawTable(view, texts, actions) {
  document.documentElement.lang = view.language;

  /** @type {(element: HTMLElement, facts: unknown, draw: () => Child) => void} */
  const part = (element, facts, draw) => {
    if (redraw(element, [facts, view.language, innerWidth, innerHeight], draw)) fit(element);
  };

  const offered = MENUS.map(({ menu }) => menu).filter((menu) => view.menus[menu]?.length);
  part(byId("menus"), offered, () => menus(offered, texts, actions));
  const statusLines = status(view, texts);
  const statusTexts = statusLines.map((line) => line.textContent);
  part(byId("status"), statusTexts, () => statusLines);
  part(byId("keys"), [view.keys, view.cards_only], () => keys(view, texts, actions));
  const game = [view.spread, view.game, view.rotation_text, view.level, view.cards_only];
  part(byId("plaque"), [game, view.jackpots], () => plaque(view, texts));
  part(byId("banner"), view.banner && [view.banner, view.countdown], () => banner(view));
  part(byId("alarms"), view.alarms, () => alarms(view));
  part(byId("faults"), view.faults, () => faults(view));
  drawStage(view, texts, actions);

  // In the two-column layout, seats have no room for their own call and raise buttons.
  const roomy = byId("felt").classList.contains("ring");
  for (const seat of view.seats) {
    const element = seats[seat.number - 1];
    const step = view.step.seat === seat.number ? view.step : null;
    element.dataset.state = seat.state;
    element.toggleAttribute("data-wins", seat.high || seat.low);
    element.toggleAttribute("data-just-folded", justFolded().includes(seat.number));
    element.ariaCurrent = step ? "step" : null;
    const offers = roomy ? offersOf(view, seat.number) : [];
    const ownKeys = () =>
      view.cards_only ? foldKeys(offers, actions) : seatKeys(offers, texts, actions);
    part(element, [seat, step, offers, element.clientHeight], () =>
      drawSeat(seat, step, offers.length ? ownKeys() : null, texts),
    );
  }
}

/**
 * @param {View} view
 * @param {Texts} texts
 */
function status(view, { page }) {
  /** @type {(label: string, value: string | number) => HTMLElement} */
  const fact = (label, value) => h("span", `${label} `, h("b", value));
  return [
    h(
      ".headline.fit",
      h("h2", view.street ?? "Doorcard"),
      !!view.pot && fact(page.pot, view.pot_text),
      view.stub !== null && fact(page.stub, view.stub),
      view.held > 0 && h("span.held", fact(page.held, view.held)),
      view.floor_for.map((need) => h("span.calling", page[`floor_for_${need}`])),
    ),
    h(
      ".facts.fit",
      view.simulated && h("span.simulated", page.simulation),
      view.table && h("bdi.name.table", view.table),
      view.hand > 0 && h("span", view.hand_text),
      !view.spread && h("span", view.game_text),
      view.limits[1] > 0 && h("span", view.limits_text),
      view.deck && h("bdi.name.deck", view.deck_text),
      view.dealer && h("bdi.name", view.dealer),
    ),
  ];
}

/**
 * @param {Menu[]} offered
 * @param {Texts} texts
 * @param {Actions} actions
 */
function menus(offered, texts, actions) {
  return MENUS.map(({ menu, pad }) =>
    button(
      `.menu.${menu}`,
      { pad, refused: !offered.includes(menu), act: () => actions.browse(menu), data: { menu } },
      h("span.fit", texts.menus[menu]),
    ),
  );
}

/**
 * @param {View} view
 * @param {Texts} texts
 * @param {Actions} actions
 */
function keys(view, texts, actions) {
  return KEYS.map(({ name, pad, also, action }) => {
    const offer = view.keys[name];
    const refused = !offer || offer.refusal;
    const idleLabel = view.cards_only && action === "bet" ? "" : texts.keys[name];
    return button(
      `.key.${name}`,
      { pad, also, refused, act: () => actions[action](offer), data: { button: name } },
      h("span.fit", h("span", offer?.label ?? idleLabel)),
    );
  });
}

/** @param {View} view */
function banner({ banner, countdown }) {
  return banner && [h("span", banner), countdown !== null && h("b", countdown)];
}

/** @param {View} view */
function alarms(view) {
  const lines = view.alarms.map((text) => h("p", h("span.sign", "!"), h("span", text)));
  return lines.length > 0 && h(".fit", lines);
}

let faultTimer = 0;

/**
 * Faults can last for many hands, so they take turns on one line to leave room for the felt.
 * @param {View} view
 */
function faults(view) {
  clearInterval(faultTimer);
  const lines = [...new Set(view.faults.map(({ text }) => text))]; // seat readers may share one
  const count = lines.length;
  if (!count) return null;
  const line = h("p.fit");
  let shown = -1;
  const turn = () => {
    shown = (shown + 1) % count;
    const tally = count > 1 && h("b", `${shown + 1}/${count}`);
    fit(fill(line, h("span.sign", "!"), h("span", lines[shown]), tally));
  };
  turn();
  if (count > 1) faultTimer = setInterval(turn, FAULT_SHOWN);
  return line;
}

/**
 * @param {Seat} seat
 * @param {Step | null} step the step, if it is about this seat
 * @param {HTMLElement | null} keys the seat's own buttons, which replace its last line
 * @param {Texts} texts
 */
function drawSeat(seat, step, keys, { page, states }) {
  const cards = seat.cards.map((each) => {
    const element = card(each);
    if (each.keyed) element.title = page.keyed;
    return element;
  });
  if (step?.kind === "deal" && (step.facing === "up" || step.facing === "down")) {
    cards.push(h(`span.card.due.${step.facing}`, h("b", step.facing === "up" ? "↑" : "↓")));
  } else if (step && step.slot !== null) {
    cards[step.slot]?.classList.add("asked");
  }

  const state = seat.state !== "live" && states[seat.state];
  const note = seat.note !== state && seat.note;
  const halves = [seat.high && h("span.half", page.high), seat.low && h("span.half.low", page.low)];
  const stack = h("span.stack", seat.stack_text);
  const sum = seat.wins ? h("b.wins", `+${seat.wins_text}`) : stack;
  const bet = !!seat.bet && h("b.chips", seat.bet_text);
  return [
    h(
      "header.fit",
      h("b.number", seat.number),
      seat.high || seat.low ? h("span.halves", halves) : h("bdi.name", seat.name),
      keys && bet,
      seat.state !== "empty" && sum,
    ),
    h(".cards", cards),
    keys ??
      h(
        "footer.fit",
        h("span.note", state && h("b.state", state), state && note && " ", note),
        bet,
        !!seat.wins && !cards.length && stack,
      ),
  ];
}
