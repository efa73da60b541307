// The office page: three tabs under one bar, and the calls for the floor above them all.

/** @import { Message, Room } from "../wire.js" */

import { byId, h, redraw } from "/static/dom.js";
import { listen } from "/static/link.js";
import { showCalls } from "./calls.js";
import { showDay } from "./day.js";
import { followRoom, showHands } from "./hands.js";
import { place } from "./places.js";
import { showTiles } from "./tiles.js";

const REFRESH = 15_000; // ms between readings of a day's figures, or of a search
const TABS = ["room", "day", "hands"];

let live = false;

/** @param {boolean} [again] true for a periodic refresh of the same address */
function showTab(again = false) {
  const { tab, params } = place(TABS);
  for (const name of TABS) byId(name).hidden = !live || name !== tab;
  for (const link of byId("bar").querySelectorAll("a")) {
    link.ariaCurrent = link.dataset.tab === tab ? "page" : null;
  }
  if (live && tab === "day") showDay(params);
  if (live && tab === "hands") showHands(params, again);
}

/** @param {Room} room */
function showRoom(room) {
  redraw(byId("clock"), room.clock, () => room.clock);
  byId("simulated").hidden = !room.simulated;
  showCalls(room.tables);
  showTiles(room.tables);
  followRoom(room);
  if (!live) {
    live = true;
    byId("lost").hidden = true;
    showTab();
  }
}

/**
 * Hide everything that could be mistaken for the room's current state, and say why.
 * @param {string} title
 * @param {string} why
 */
function showLost(title, why) {
  live = false;
  showTab();
  showCalls([]);
  redraw(byId("clock"), null, () => null);
  document.title = title;
  byId("lost").hidden = false;
  redraw(byId("lost"), [title, why], () => [
    h("span.sign", "!"),
    h("h2", title),
    h("p.why", why),
    h(
      "p",
      "The tables play on, but no call for the floor shows here. This page comes back by itself.",
    ),
  ]);
}

addEventListener("hashchange", () => showTab());
setInterval(() => showTab(true), REFRESH);

listen(
  /** @param {Message} message */
  (message) => {
    if (message.type === "room") showRoom(message);
    if (message.type === "lost") showLost("No connection to the room's database", message.why);
  },
  () => showLost("No connection to the office's server", "Is doorcard room serve running?"),
);
