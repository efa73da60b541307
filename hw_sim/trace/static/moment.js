// One moment: the test's line, the screen with the lamps, and the reader's last exchange.

import { h } from "display/dom.js";
import { lastWhere } from "trace/search.js";

/** @import { Entry, Frame, PageData, Screen, Seat } from "../story.js" */

/** @type {Record<string, string>} */
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const LAMPS = ["turn", "hand", "chips"];

/**
 * @param {PageData} story
 * @param {number} index of the last entry that has happened
 * @param {number} at
 * @param {Entry | undefined} chosen a reader's exchange that is selected, and so comes first
 */
export function moment(story, index, at, chosen) {
  const past = story.log.slice(0, index + 1);
  /** @param {string} kind */
  const last = (kind) => past.findLast((entry) => entry.kind === kind);
  const [deed, screen, fault] = ["deed", "screen", "fault"].map(last);
  const call = chosen ?? last("reader");
  const lit = story.lit[lastWhere(story.lit, ([since]) => since <= at)]?.[1] ?? "";
  const parts = [h("h2", `At ${at.toFixed(3)} s`)];
  if (fault?.tone === "bad") parts[0].append(h("span.flag", fault.text));
  if (deed?.more.source) {
    parts.push(h("p.source", h("small", deed.aside), h("code", deed.more.source)));
  }
  const panes = [screen && screenPane(screen, lit), call && readerPane(call)];
  if (chosen) panes.reverse();
  if (!screen) parts.push(h("p.hint", "The screen has shown nothing yet."));
  return [...parts, ...panes.filter((pane) => pane !== undefined)];
}

/** @param {Entry} entry @param {string} lit */
function screenPane({ text, more: { screen } }, lit) {
  if (!screen) return h("div.screen", h("h3", "The screen is dark"));
  return h(
    "div.screen",
    h("small", [...screen.bar.filter(Boolean), ...screen.pots].join(" · ")),
    h("h3", text),
    ...screen.details.map((detail) => h("p", detail)),
    ...screen.troubles.map((trouble) => h("p.trouble", trouble)),
    h("div.seats", ...seats(screen, lit)),
    h("p.keys", ...screen.keys.map(([key, label]) => h("span", label, h("code", key)))),
  );
}

/**
 * The occupied seats, and any empty seat that has a lamp lit.
 * @param {Screen} screen
 * @param {string} lit
 */
function* seats(screen, lit) {
  for (let number = 1; number <= 8; number++) {
    const lamps = LAMPS.map((_, index) => lit[(number - 1) * LAMPS.length + index] === "1");
    const taken = screen.seats.find((seat) => seat.number === number);
    if (taken || lamps.includes(true)) {
      yield seat(taken ?? { number, state: "empty", stack: "", chips: "", cards: [] }, lamps);
    }
  }
}

/** @param {Seat} seat @param {boolean[]} lamps */
function seat({ number, state, stack, chips, cards }, lamps) {
  const dots = lamps.map((on, index) => {
    const dot = h(on ? "i.on" : "i");
    dot.title = `${LAMPS[index]} lamp ${on ? "lit" : "dark"}`;
    return dot;
  });
  return h(
    "div.seat",
    h("b", `Seat ${number}`),
    h("span.lamps", ...dots),
    h("span.cards", ...cards.map(card)),
    h("span", h("small", state), ` ${stack}`, h("span.chips", chips)),
  );
}

/** @param {string} face */
function card(face) {
  if (face === "--") return h("span.card.down");
  if (face === "??") return h("span.card", "?");
  const red = "dh".includes(face[1]) ? ".red" : "";
  return h(`span.card${red}`, face[0].replace("T", "10") + SUITS[face[1]]);
}

/** @param {Entry} entry */
function readerPane({ text, aside, more: { frames = [] } }) {
  return h("div.exchange", h("h3", text, h("small", aside)), ...frames.map(frame));
}

/** @param {Frame} frame */
function frame({ at, sent, name, detail, damaged, bytes }) {
  return h(
    damaged ? "div.frame.damaged" : "div.frame",
    h("time", at.toFixed(4)),
    h("i", sent ? "Pi →" : "Pi ←"),
    h("span", h("b", damaged ? `Damaged: ${name}` : name), ` ${detail}`),
    h("code", bytes),
  );
}
