// One moment: the test's line, the screen with the lamps, and the reader's last exchange.

import { lastWhere, make } from "trace/dom.js";

/** @import { Entry, Frame, Screen, Seat, Story } from "./story.js" */

/** @type {Record<string, string>} */
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const LAMPS = ["turn", "hand", "chips"];

/**
 * @param {Story} story
 * @param {number} place of the last entry that has happened
 * @param {number} at
 * @param {boolean} wireFirst
 */
export function moment(story, place, at, wireFirst) {
  const past = story.log.slice(0, place + 1);
  /** @param {string} kind */
  const last = (kind) => past.findLast((entry) => entry.kind === kind);
  const [deed, screen, call, fault] = ["deed", "screen", "reader", "fault"].map(last);
  const lit = story.lit[lastWhere(story.lit, ([since]) => since <= at)]?.[1] ?? "";
  const parts = [make("h2", `At ${at.toFixed(3)} s`)];
  if (fault?.tone === "bad") parts[0].append(make("span.flag", fault.text));
  if (deed?.more.source) {
    parts.push(make("p.source", make("small", deed.aside), make("code", deed.more.source)));
  }
  const panes = [screen && shown(screen, lit), call && exchange(call)];
  if (wireFirst) panes.reverse();
  if (!screen) parts.push(make("p.hint", "The screen has shown nothing yet."));
  return [...parts, ...panes.filter((pane) => pane !== undefined)];
}

/** @param {Entry} entry @param {string} lit */
function shown({ text, more: { screen } }, lit) {
  if (!screen) return make("div.screen", make("h3", "The screen is dark"));
  return make(
    "div.screen",
    make("small", [...screen.bar.filter(Boolean), ...screen.pots].join(" · ")),
    make("h3", text),
    ...screen.details.map((detail) => make("p", detail)),
    ...screen.troubles.map((trouble) => make("p.trouble", trouble)),
    make("div.seats", ...seats(screen, lit)),
    make("p.keys", ...screen.keys.map(([key, label]) => make("span", label, make("code", key)))),
  );
}

/** An empty seat is there too, if a lamp of it is lit. @param {Screen} screen @param {string} lit */
function* seats(screen, lit) {
  for (let number = 1; number <= 8; number++) {
    const lamps = LAMPS.map((_, place) => lit[(number - 1) * LAMPS.length + place] === "1");
    const taken = screen.seats.find((seat) => seat.number === number);
    if (taken || lamps.includes(true)) {
      yield seat(taken ?? { number, state: "empty", stack: "", chips: "", cards: [] }, lamps);
    }
  }
}

/** @param {Seat} seat @param {boolean[]} lamps */
function seat({ number, state, stack, chips, cards }, lamps) {
  const dots = lamps.map((on, place) => {
    const dot = make(on ? "i.on" : "i");
    dot.title = `${LAMPS[place]} lamp ${on ? "lit" : "dark"}`;
    return dot;
  });
  return make(
    "div.seat",
    make("b", `Seat ${number}`),
    make("span.lamps", ...dots),
    make("span.cards", ...cards.map(card)),
    make("span", make("small", state), ` ${stack}`, make("span.chips", chips)),
  );
}

/** @param {string} face */
function card(face) {
  if (face === "--") return make("span.card.down");
  if (face === "??") return make("span.card", "?");
  const red = "dh".includes(face[1]) ? ".red" : "";
  return make(`span.card${red}`, face[0].replace("T", "10") + SUITS[face[1]]);
}

/** @param {Entry} entry */
function exchange({ text, aside, more: { frames = [] } }) {
  return make("div.exchange", make("h3", text, make("small", aside)), ...frames.map(frame));
}

/** @param {Frame} frame */
function frame({ at, sent, name, detail, damaged, bytes }) {
  return make(
    damaged ? "div.frame.damaged" : "div.frame",
    make("time", at.toFixed(4)),
    make("i", sent ? "Pi →" : "Pi ←"),
    make("span", make("b", damaged ? `Damaged: ${name}` : name), ` ${detail}`),
    make("code", bytes),
  );
}
