// The search for a hand, and the hand that is chosen: how it ended, and its timeline.

/** @import { Found, Hand, Room, Search, TimelineLine } from "../wire.js" */
/** @import { Pot, Seat } from "../../../display/wire.js" */
/** @import { Params } from "./places.js" */

import { byId, card, h, redraw } from "/static/dom.js";
import { keepingPlace, nothing, tableName } from "./parts.js";
import { address, amendAddress, Requester } from "./places.js";

const FIELDS = ["table", "player", "date", "time", "number"];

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
let formFrom = ""; // the search that the form was last filled from

form.onsubmit = (event) => {
  event.preventDefault();
  const values = Object.fromEntries(FIELDS.map((name) => [name, field(name).value.trim()]));
  location.hash = address("hands", values);
};
// A search is by time or by number, so each clears the other.
for (const name of ["date", "time"]) field(name).oninput = () => clear("number");
field("number").oninput = () => ["date", "time"].forEach(clear);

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
  const { table, player, date, time, number, before, after } = params;
  // What was typed and not yet searched for outlasts a visit to another tab.
  const search = JSON.stringify(FIELDS.map((name) => params[name]));
  if (search !== formFrom) for (const name of FIELDS) field(name).value = params[name] ?? "";
  formFrom = search;
  const at = [date, time].filter(Boolean).join(" ");
  searcher.ask("/hands", { table, player, at, number, before, after }, (found) =>
    showSearch(found, params, again),
  );
}

/**
 * @param {Search | string} search
 * @param {Params} asked
 * @param {boolean} again
 */
function showSearch(search, asked, again) {
  const hands = typeof search === "string" ? [] : search.hands;
  const likeliest = hands.find(({ then }) => then) ?? (hands.length === 1 ? hands[0] : null);
  let params = asked;
  if (likeliest && !asked.hand) {
    // The address names the hand that is open, since the same search may later find another.
    params = { ...asked, journal: String(likeliest.journal), hand: String(likeliest.hand) };
    if (location.hash.startsWith("#hands")) amendAddress("hands", params);
  }
  const { journal, hand } = params;
  const found = byId("found");
  keepingPlace(found, () =>
    redraw(found, [search, params], () =>
      typeof search === "string" ? nothing(search) : list(search, params),
    ),
  );
  if (!again) {
    const block = asked.hand ? "nearest" : "center";
    found.querySelector("[aria-current]")?.scrollIntoView({ block });
  }
  if (hand) {
    reader.ask("/hand", { journal, hand }, (/** @type {Hand | string} */ answer) => {
      showHand(answer);
      // On a phone the hand is below the list, where it would open unseen.
      if (!again) byId("hand").querySelector("header")?.scrollIntoView({ block: "start" });
    });
  } else {
    reader.forget();
    showHand(hands.length ? "Choose a hand to see how it went." : "");
  }
}

/**
 * @param {Search} search
 * @param {Params} params
 */
function list({ title, hands, before, after }, params) {
  const { table, player } = params;
  /** @param {Found} found */
  const line = (found) =>
    h(
      "a.hand",
      {
        href: address("hands", { ...params, journal: found.journal, hand: found.hand }),
        "aria-current": `${found.journal}/${found.hand}` === `${params.journal}/${params.hand}`,
      },
      h("span.which", h("b", tableName(found.table)), h("b", found.name)),
      h("time", found.then && h("em", "At that time"), `${found.day}, ${found.times}`),
      h("span.name", h("bdi", found.dealer), ` · ${found.game} · `, h("bdi", found.outcome)),
      h("span.pot", h("b", found.pot), found.raked && h("small", "before rake")),
      found.seated && h("span.name.seated", found.seated),
    );
  return [
    h("h2", title),
    after && h("a.step", { href: address("hands", { table, player, after }) }, "Later hands"),
    hands.map(line),
    before && h("a.step", { href: address("hands", { table, player, before }) }, "Earlier hands"),
  ];
}

/** @param {Hand | string} hand */
function showHand(hand) {
  opened = typeof hand === "string" ? null : hand;
  withheld = opened !== null && isInPlay(opened);
  const now = withheld ? "This hand is in play again. It is shown when it is over." : hand;
  keepingPlace(byId("hand"), () =>
    redraw(byId("hand"), now, () => (typeof now === "string" ? nothing(now) : drawHand(now))),
  );
}

/**
 * Copies the hand's lasting address, which no later hand or new name for its table changes.
 * @param {number} journal
 * @param {number} hand
 */
function copyButton(journal, hand) {
  const link = new URL(address("hands", { journal, hand }), location.href).href;
  const button = h("button.step", { type: "button", "data-place": "copy" }, "Copy link");
  button.ariaLive = "polite";
  button.onclick = () =>
    navigator.clipboard.writeText(link).then(
      () => button.replaceChildren("Link copied"),
      () => prompt("Copy this link:", link),
    );
  return button;
}

/** @param {Hand} hand */
const isInPlay = ({ journal, hand }) =>
  room?.tables.some((each) => each.journal === journal && each.hand === hand) ?? false;

/** @param {Hand} hand */
function drawHand({ table, journal, hand, name, facts, result, pot_note, timeline, afterwards }) {
  const notes = [...result.step.details, pot_note].filter(Boolean);
  return [
    h(
      "header",
      h("h2", tableName(table), h("span.which", name)),
      copyButton(journal, hand),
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
      [...result.pots, ...result.bad_beats].map(pot),
      notes.map((note) => h("p", note)),
    ),
    h(
      "div.timeline",
      h("h3", "Timeline"),
      lines(timeline),
      afterwards.length > 0 && [h("h3", "After the hand"), lines(afterwards)],
    ),
  ];
}

/** @param {TimelineLine[]} timeline */
const lines = (timeline) =>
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
  );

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
