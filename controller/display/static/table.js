// Draws a view: the bar, the notices, the seats and the five keys.

import { button, byId, card, fill, fit, h, redraw } from "./dom.js";
import { drawStage } from "./stage.js";

const KEYS = {
  undo: { pad: "-", also: "u" },
  fold: { pad: "7", also: "f" },
  call: { pad: "8", also: "c" },
  bet: { pad: "9", also: "b r" },
  next: { pad: "Enter", also: "n" },
};
const BETTING = ["fold", "call", "bet"];
const MENUS = { wrong: "*", seats: "/", floor: "0", table: "." };
const FAULT_SHOWN = 5000; // ms, when several take turns

const seats = Array.from({ length: 8 }, (_, i) => h("article.seat", { id: `seat-${i + 1}` }));
byId("felt").append(...seats);

/** `hands` holds what the buttons do: `take` an offer, and `browse` a menu. */
export function drawTable(view, texts, hands) {
  document.documentElement.lang = view.language;
  const size = [innerWidth, innerHeight];
  const part = (element, facts, draw) => {
    const changed = redraw(element, [facts, view.language, size], draw);
    if (changed) fit(element);
    return changed;
  };

  const offered = Object.keys(MENUS).filter((name) => view.menus[name]?.length);
  part(byId("menus"), offered, () => menus(offered, texts, hands));
  part(byId("status"), [status(view, texts).map((line) => line.textContent)], () =>
    status(view, texts),
  );
  part(byId("keys"), view.keys, () => keys(view, texts, hands));
  part(byId("alarms"), view.alarms, () => alarms(view));
  part(byId("faults"), view.faults, () => faults(view));
  drawStage(view, texts, hands);

  for (const seat of view.seats) {
    const element = seats[seat.number - 1];
    const step = view.step.seat === seat.number ? view.step : null;
    element.dataset.state = seat.state;
    element.toggleAttribute("data-wins", seat.wins > 0);
    element.ariaCurrent = step && "step";
    part(element, [seat, step, element.clientHeight], () => drawSeat(seat, step, texts));
  }
}

function status(view, { page }) {
  const fact = (label, value) => h("span", `${label} `, h("b", value));
  return [
    h(
      ".headline.fit",
      h("h2", view.street ?? "Doorcard"),
      view.pot > 0 && fact(page.pot, view.pot_text),
      view.stub != null && fact(page.stub, view.stub),
      view.held > 0 && h("span.held", fact(page.held, view.held)),
    ),
    h(
      ".facts.fit",
      view.simulated && h("span.simulated", page.simulation),
      view.hand > 0 && h("span", view.hand_text),
      view.limits[1] > 0 && h("span", view.limits_text),
      view.deck && h("bdi.name.deck", view.deck_text),
      view.dealer && h("bdi.name", view.dealer),
    ),
  ];
}

function menus(offered, texts, hands) {
  return Object.entries(MENUS).map(([menu, pad]) =>
    button(
      `.menu.${menu}`,
      { pad, refused: !offered.includes(menu), act: () => hands.browse(menu), data: { menu } },
      h("span.fit", texts.menus[menu]),
    ),
  );
}

function keys(view, texts, hands) {
  return Object.entries(KEYS).map(([name, keypad]) => {
    const offer = view.keys[name];
    const refused = !offer || offer.refusal;
    const take = BETTING.includes(name) ? hands.bet : hands.take;
    return button(
      `.key.${name}`,
      { ...keypad, refused, act: () => take(offer), data: { button: name } },
      h("span.fit", h("span", offer?.label ?? texts.keys[name])),
    );
  });
}

function alarms(view) {
  const lines = view.alarms.map((text) => h("p", h("span.sign", "!"), h("span", text)));
  return lines.length > 0 && h(".fit", lines);
}

let faultTimer;

/** Faults last for hands on end, so they take turns in one line and leave the felt its room. */
function faults(view) {
  clearInterval(faultTimer);
  const count = view.faults.length;
  if (!count) return null;
  const line = h("p.fit");
  let shown = 0;
  const turn = () => {
    const place = (shown++ % count) + 1;
    const tally = count > 1 && h("b", `${place}/${count}`);
    fit(fill(line, h("span.sign", "!"), h("span", view.faults[place - 1].text), tally));
  };
  turn();
  if (count > 1) faultTimer = setInterval(turn, FAULT_SHOWN);
  return line;
}

function drawSeat(seat, step, { page, states }) {
  const cards = seat.cards.map((view) => {
    const element = card(view);
    if (view.keyed) element.title = page.keyed;
    return element;
  });
  if (step?.kind === "deal" && ["up", "down"].includes(step.facing)) {
    cards.push(h(`span.card.due.${step.facing}`, h("b", step.facing === "up" ? "↑" : "↓")));
  } else if (step?.slot != null) {
    cards[step.slot]?.classList.add("asked");
  }

  const state = seat.state !== "live" && states[seat.state];
  const note = seat.note !== state && seat.note;
  const halves = [seat.high && h("span.half", page.high), seat.low && h("span.half.low", page.low)];
  const stack = h("span.stack", seat.stack_text);
  const sum = seat.wins > 0 ? h("b.wins", `+${seat.wins_text}`) : stack;
  return [
    h(
      "header.fit",
      h("b.number", seat.number),
      seat.high || seat.low ? h("span.halves", halves) : h("bdi.name", seat.name),
      seat.state !== "empty" && sum,
    ),
    h(".cards", cards),
    h(
      "footer.fit",
      h("span.note", state && h("b.state", state), state && note && " ", note),
      seat.bet > 0 && h("b.bet", seat.bet_text),
      seat.wins > 0 && !cards.length && stack,
    ),
  ];
}
