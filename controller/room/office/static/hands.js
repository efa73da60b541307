// The search for a hand, and the hand that is chosen: how it ended, and its timeline.

/** @import { Found, Hand, Room, Search } from "../wire.js" */
/** @import { Pot, Seat } from "../../../display/wire.js" */
/** @import { Params } from "./places.js" */

import { byId, card, h, redraw } from "/static/dom.js";
import { nothing, tableName } from "./parts.js";
import { address, Requester } from "./places.js";

const searcher = new Requester();
const reader = new Requester();
const form = /** @type {HTMLFormElement} */ (byId("search"));
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @type {Room | undefined} */
let room;
/** @type {Hand | null} */
let opened = null;
let withheld = false;

form.onsubmit = (event) => {
  event.preventDefault();
  const [table, date, time, number] = ["table", "date", "time", "number"].map(
    (n) => field(n).value,
  );
  const today = date === room?.date && !time; // an untouched form lists the latest hands
  location.hash = address(
    "hands",
    number ? { table, number } : { table, date: today ? "" : date, time },
  );
};
// A search is by time or by number, so each clears the other.
for (const name of ["date", "time"]) field(name).oninput = () => clear("number");
field("number").oninput = () => clear("time");

/** @param {string} name */
function clear(name) {
  field(name).value = "";
}

/** @param {Room} news */
export function followRoom(news) {
  room = news;
  const names = [...room.tables.map(({ name }) => name), ...room.retired];
  const chosen = field("table").value;
  const options = () => ["", ...names].map((value) => h("option", { value }, value || "Any table"));
  if (redraw(field("table"), names, options)) field("table").value = chosen;

  // The floor can reopen the hand on show. Hide it at once, and fetch it again when it ends.
  if (opened && isInPlay(opened)) {
    showHand(opened);
  } else if (opened && withheld) {
    withheld = false;
    reader.ask("/hand", { journal: opened.journal, hand: opened.hand }, showHand);
  }
}

/**
 * @param {Params} params
 * @param {boolean} again true for a periodic refresh, which must leave the form alone
 */
export function showHands(params, again) {
  const { table, date, time, number, before, after } = params;
  if (!again) {
    for (const name of ["table", "time", "number"]) field(name).value = params[name] ?? "";
    field("date").value = date ?? room?.date ?? "";
  }
  const at = [date, time].filter(Boolean).join(" ");
  searcher.ask(
    "/hands",
    { table, at, number, before, after },
    (/** @type {Search | string} */ search) => {
      const hands = typeof search === "string" ? [] : search.hands;
      const likeliest = hands.find(({ then }) => then) ?? (hands.length === 1 ? hands[0] : null);
      const journal = params.journal ?? likeliest?.journal;
      const hand = params.hand ?? likeliest?.hand;
      const isOpen = (/** @type {Found} */ found) =>
        `${found.journal}/${found.hand}` === `${journal}/${hand}`;
      redraw(byId("found"), [search, params], () =>
        typeof search === "string" ? nothing(search) : list(search, params, isOpen),
      );
      if (!again)
        byId("found")
          .querySelector("[aria-current]")
          ?.scrollIntoView({ block: params.hand ? "nearest" : "center" });
      if (hand) {
        reader.ask("/hand", { journal, hand }, showHand);
      } else {
        reader.forget();
        showHand(hands.length ? "Choose a hand to see how it went." : "");
      }
    },
  );
}

/**
 * @param {Search} search
 * @param {Params} params
 * @param {(found: Found) => boolean} isOpen
 */
function list({ title, hands, before, after }, params, isOpen) {
  const { table } = params;
  /** @param {Found} found */
  const line = (found) =>
    h(
      "a.hand",
      {
        href: address("hands", { ...params, journal: found.journal, hand: found.hand }),
        "aria-current": isOpen(found),
      },
      h("span.which", h("b", tableName(found.table)), h("b", found.name)),
      h("time", found.then && h("em", "At that time"), `${found.day}, ${found.times}`),
      h("span.name", h("bdi", found.dealer), ` · ${found.game} · `, h("bdi", found.outcome)),
      h("b.pot", found.pot),
    );
  return [
    h("h2", title),
    after && h("a.step", { href: address("hands", { table, after }) }, "Later hands"),
    hands.map(line),
    before && h("a.step", { href: address("hands", { table, before }) }, "Earlier hands"),
  ];
}

/** @param {Hand | string} hand */
function showHand(hand) {
  opened = typeof hand === "string" ? null : hand;
  withheld = opened !== null && isInPlay(opened);
  const now = withheld ? "This hand is in play again. It is shown when it is over." : hand;
  redraw(byId("hand"), now, () => (typeof now === "string" ? nothing(now) : drawHand(now)));
}

/** @param {Hand} hand */
const isInPlay = ({ journal, hand }) =>
  room?.tables.some((each) => each.journal === journal && each.hand === hand) ?? false;

/** @param {Hand} hand */
function drawHand({ table, name, facts, result, timeline }) {
  const taken = [
    result.rake && `Rake ${result.rake_text}`,
    result.drop && `Drop ${result.drop_text}`,
  ];
  const notes = [...result.step.details, taken.filter(Boolean).join(", ")].filter(Boolean);
  return [
    h(
      "header",
      h("h2", tableName(table), h("span.which", name)),
      h(
        "p",
        facts.map((fact) => h("bdi", fact)),
      ),
    ),
    h(
      "div.result",
      h("h3", result.step.text),
      result.seats.filter(({ state }) => state !== "empty").map(seat),
      result.common &&
        h("div.seat", h("span.who", "Common card"), h("span.cards", card(result.common))),
      result.pots.map(pot),
      notes.map((note) => h("p", note)),
    ),
    h(
      "div.timeline",
      h("h3", "Timeline"),
      h(
        "ol",
        timeline.map(({ at, text, trouble }) =>
          h(
            trouble ? "li.trouble" : "li",
            h("time", at),
            trouble && h("span.sign", "!"),
            h("span", text),
          ),
        ),
      ),
    ),
  ];
}

/** @type {Record<string, string | undefined>} */
const OUT = { folded: "Folded", mucked: "Mucked", dead: "Dead hand" };

/** @param {Seat} seat */
const seat = ({ number, name, state, cards, high, low, wins, wins_text, stack_text }) =>
  h(
    "div.seat",
    { "data-wins": high || low },
    h(
      "span.who",
      h("span.number", number),
      h("span.name", { title: name }, name || `Seat ${number}`),
    ),
    h("span.cards", cards.map(card)),
    h(
      "span.ending",
      high || low ? h("b", wins === null ? "Wins" : `+${wins_text}`) : OUT[state],
      h("small", stack_text ? `has ${stack_text}` : "stack not kept"),
    ),
  );

/** @param {Pot} pot */
const pot = ({ name, amount_text, shares }) => [
  h("h4", h("span", name), h("span", amount_text || "not kept")),
  shares.map((share) =>
    h(
      "p.share",
      h(
        "span",
        h("b", share.seat_text),
        " ",
        [share.half_text, share.hand, share.odd_chip].filter(Boolean).join(" · "),
      ),
      h("b", share.amount_text),
    ),
  ),
];
