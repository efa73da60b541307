// The players' page. It draws each view, and has nothing to press.

/** @import { Jackpot, Message, Seat, View, Win } from "../players.js" */
/** @import { Child } from "./dom.js" */

import { byId, card, fill, fit, h, redraw } from "./dom.js";
import { listen } from "./link.js";

const LONGEST_STALL = 1500; // ms; a slow disk often holds the table up for less

/** @type {View | undefined} the last one, which also has the words for a lost connection */
let view;
let stallTimer = 0;

/** @param {View} view */
function draw(view) {
  const { texts, language } = view;
  document.documentElement.lang = language;

  /** @type {(id: string, facts: unknown, draw: () => Child) => void} */
  const part = (id, facts, draw) => {
    if (redraw(byId(id), [facts, language, innerWidth, innerHeight], draw)) fit(byId(id));
  };

  part("game", [view.game, view.limits_text, view.rotation_text, view.table], () => game(view));
  const panels = view.level ? tournament(view) : view.jackpots.map(jackpot);
  part(
    "boards",
    panels.map((panel) => panel.textContent),
    () => panels,
  );
  part("seats", [view.seats, view.turn, view.wins], () => view.seats.map((s) => seat(s, view)));
  const { says, details, countdown, street, pot_text, wins } = view;
  byId("stage").dataset.wins = String(wins.length);
  part("stage", [says, details, countdown, street, pot_text, wins, panels.length], () => [
    street && !wins.length && h("h2", street),
    h(".lead", countdown !== null && h("b.clock", countdown), h("h1", says)),
    details.map((line) => h("p", line)),
    !!view.pot && h(".pot", texts.pot, h("b", pot_text)),
    wins.length > 0 &&
      h(
        ".wins",
        wins.map((each) => win(each, view)),
      ),
  ]);
}

/** @param {View} view */
function game({ game, game_text, limits_text, rotation_text, table }) {
  return [
    h("b.game", { "data-game": game }, game_text),
    h("b.limits", limits_text),
    rotation_text && h("span", rotation_text),
    h("bdi.name", table),
  ];
}

/**
 * @param {Win} win
 * @param {View} view
 */
function win({ seat, half, half_text, hand, cards, amount_text, side_pot }, { texts }) {
  const fives = [cards.slice(0, 5), cards.slice(5)].filter((five) => five.length);
  return h(
    ".share",
    { "data-seat": seat, "data-half": half },
    h("b.number", seat),
    h(".what", h("b", half_text), side_pot && h("span", texts.side_pot), hand && h("span", hand)),
    h(
      ".fives",
      fives.map((five) =>
        h(
          ".five",
          five.map((face) => card({ face })),
        ),
      ),
    ),
    amount_text && h("b.sum", amount_text),
  );
}

/**
 * @param {Seat} seat
 * @param {View} view
 */
function seat({ number, state, open, bet_text, stack_text, jackpot_text }, { turn, wins, texts }) {
  const note = (open && texts.open) || (state === "all_in" && texts.all_in);
  const attributes = {
    id: `seat-${number}`,
    "data-state": state,
    "data-open": open,
    "data-wins": wins.some(({ seat }) => seat === number) || Boolean(jackpot_text),
    "aria-current": turn === number && "step",
  };
  return h(
    "article.seat.fit",
    attributes,
    h("b.number", number),
    h(
      ".amounts",
      note && h("span.note", note),
      bet_text && h("b.bet", bet_text),
      jackpot_text && h("b.jackpot", jackpot_text),
      stack_text && state !== "finished" && state !== "all_in" && h("span.stack", stack_text),
    ),
  );
}

/**
 * @param {Child} title
 * @param {Child} text
 * @param {Child} [time]
 */
const board = (title, text, time) =>
  h(".board.fit", h("h3", title, time && h("b.time", time)), h("p", text));

/** @param {Jackpot} jackpot */
const jackpot = ({ name, needs, time }) => board(h("bdi.name", name), needs, time);

/** @param {View} view */
function tournament({ level, next_level, players_left, texts }) {
  if (!level) return [];
  const clock = [h("b", level.time), !level.running && h("span.paused", ` ${texts.paused}`)];
  return [
    board(level.text, clock),
    ...(next_level ? [board(texts.next_level, next_level.replace(" / ", "\u00a0/\u00a0"))] : []),
    board(texts.players_left, h("b", players_left)),
  ];
}

/** Say so, and take away all that may no longer be true. */
function lost() {
  for (const id of ["game", "stage", "seats", "boards"]) redraw(byId(id), null, () => null);
  // Before the first message the table's language is not known.
  const { lost, lost_advice } = view?.texts ?? { lost: "No connection to the table" };
  fill(byId("lost"), h("h1", lost), h("p", lost_advice)).hidden = false;
}

/** @param {Message} message */
function hear(message) {
  if (message.type === "beat" && message.stalled) {
    stallTimer ||= setTimeout(lost, LONGEST_STALL);
    return;
  }
  clearTimeout(stallTimer);
  stallTimer = 0;
  if (message.type === "players_view") view = message;
  if (view) draw(view);
  byId("lost").hidden = true;
}

addEventListener("resize", () => view && byId("lost").hidden && draw(view));
listen(hear, lost);
